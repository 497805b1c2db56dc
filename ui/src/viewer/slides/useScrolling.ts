import { type RefObject, useEffect, useState } from "react";

/** Of the screen's height. The rest stays in view, so that the reader keeps their place. */
const PAGE = 0.8;
/** In pixels. Less than this is the slide's margin. */
const SLACK = 12;

const sheetIn = (screen: HTMLElement | null): Element | null => screen?.querySelector(".slide-sheet") ?? null;

const leftTowards = ({ scrollTop, scrollHeight, clientHeight }: Element, direction: number): number =>
  direction > 0 ? scrollHeight - clientHeight - scrollTop : scrollTop;

interface Scrolling {
  hasMoreBelow: boolean;
  /** False if the slide is at that end already. */
  scroll: (direction: number) => boolean;
}

/** For the slide at `place` within `screen`, which may be too long for it. */
export function useScrolling(screen: RefObject<HTMLElement | null>, place: number): Scrolling {
  const [hasMoreBelow, setHasMoreBelow] = useState(false);
  useEffect(() => {
    const sheet = sheetIn(screen.current);
    if (!sheet) return;
    const measure = (): void => setHasMoreBelow(leftTowards(sheet, 1) > SLACK);
    const observer = new ResizeObserver(measure);
    for (const element of [sheet, ...sheet.children]) observer.observe(element);
    sheet.addEventListener("scroll", measure);
    return () => {
      observer.disconnect();
      sheet.removeEventListener("scroll", measure);
    };
  }, [screen, place]);
  return {
    hasMoreBelow,
    scroll(direction) {
      const sheet = sheetIn(screen.current);
      if (!sheet || leftTowards(sheet, direction) <= SLACK) return false;
      sheet.scrollBy({ top: direction * PAGE * sheet.clientHeight });
      return true;
    },
  };
}
