/** The reader's place in a page. It is kept with the browser's history entry, so Back and reload return to it. */

import { useCallback, useLayoutEffect, useState } from "react";

const SETTLE_MILLISECONDS = 120;

const kept = <T>(name: string): T | undefined => (history.state as Record<string, T> | null)?.[name];

function keep(name: string, value: unknown): void {
  try {
    history.replaceState({ ...history.state, [name]: value }, "");
  } catch {
    // Safari refuses many writes in a short time, as from a held key. A later one gets through.
  }
}

/** State that outlasts a reload, and a visit to another part of the page. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(kept<T>(name) ?? initial);
  const set = useCallback(
    (value: T) => {
      keep(name, value);
      setValue(value);
    },
    [name],
  );
  return [value, set];
}

/** A text that was opened further is short again after a reload, so the place is measured from its section. */
interface Scroll {
  section: number;
  offset: number;
}

const sections = (): Element[] => [...document.querySelectorAll("[data-section]")];

function measure(): Scroll {
  const tops = sections().map((section) => section.getBoundingClientRect().top);
  const section = tops.findLastIndex((top) => top <= 0);
  return { section, offset: -(tops[section] ?? -scrollY) };
}

export const hasKeptScroll = (): boolean => kept("scroll") !== undefined;

/** Starts at the top, or where this history entry was left. */
export function useKeptScroll(): void {
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    const { section, offset } = kept<Scroll>("scroll") ?? { section: -1, offset: 0 };
    const box = sections()[section]?.getBoundingClientRect();
    scrollTo(0, box ? scrollY + box.top + Math.min(offset, box.height) : offset);

    const { hash } = location;
    let timer: number | undefined;
    const save = (): void => {
      if (location.hash === hash) keep("scroll", measure());
    };
    const saveSoon = (): void => {
      clearTimeout(timer);
      timer = setTimeout(save, SETTLE_MILLISECONDS);
    };
    const listening = new AbortController();
    addEventListener("scroll", saveSoon, listening);
    addEventListener("click", save, listening);
    addEventListener("beforeunload", save, listening);
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, []);
}
