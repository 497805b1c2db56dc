import { type RefObject, useEffect, useLayoutEffect, useRef } from "react";
import { END } from "../../viewer/paths";
import type { Go, Position } from "./usePosition";

interface Options {
  position: Position;
  current: string;
  go: Go;
  isReady: boolean;
  followsEnd: boolean;
}

/** How much of a section must show for it to stay the current one. */
const VISIBLE_PIXELS = 40;

/** Keeps the scroll offset and the reader's position in step with one another. */
export function useScrolling({ position, current, go, isReady, followsEnd }: Options): {
  ref: RefObject<HTMLDivElement | null>;
  onScroll: () => void;
} {
  const ref = useRef<HTMLDivElement>(null);
  const served = useRef<Position>(null);
  const isAtEnd = useRef(true);

  useLayoutEffect(() => {
    if (!isReady || !position.scrolls || served.current === position) return;
    served.current = position;
    const find = (selector: string): Element | null | undefined => ref.current?.querySelector(selector);
    (
      find(".section[aria-current=true] .call.current") ?? find(".section[aria-current=true]")
    )?.scrollIntoView({ block: "start" });
    // The arrow and page keys scroll whatever has the focus.
    if (!document.activeElement?.closest("input, [role=dialog], [role=tree]"))
      ref.current?.focus({ preventScroll: true });
  }, [position, isReady]);

  useEffect(() => {
    const pane = ref.current;
    if (!followsEnd || !pane?.firstElementChild) return;
    const observer = new ResizeObserver(() => isAtEnd.current && pane.scrollTo({ top: pane.scrollHeight }));
    observer.observe(pane.firstElementChild);
    return () => observer.disconnect();
  }, [followsEnd, isReady]);

  const onScroll = (): void => {
    const pane = ref.current;
    if (!pane || !isReady) return;
    isAtEnd.current = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 3 * VISIBLE_PIXELS;
    if (followsEnd && isAtEnd.current) return current === END ? undefined : go(END, false);
    const { top, bottom } = pane.getBoundingClientRect();
    const visible = [...pane.querySelectorAll<HTMLElement>("[data-section]")]
      .filter((section) => {
        const box = section.getBoundingClientRect();
        return box.bottom > top + VISIBLE_PIXELS && box.top < bottom - VISIBLE_PIXELS;
      })
      .map((section) => section.dataset.section ?? "");
    if (visible.includes(current)) return;
    const wentAbove =
      (pane.querySelector(".section[aria-current=true]")?.getBoundingClientRect().top ?? 0) < top;
    const nearest = visible.at(wentAbove ? 0 : -1);
    if (nearest) go(nearest, false);
  };
  return { ref, onScroll };
}
