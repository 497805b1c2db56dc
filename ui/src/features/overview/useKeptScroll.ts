import { type UIEvent, useLayoutEffect, useRef } from "react";

const tops = new Map<string, number>();

/** Props for a scrolling box, so that going back finds it where it was left. */
export function useKeptScroll(identity: string) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const top = tops.get(identity);
    if (top !== undefined) ref.current?.scrollTo({ top });
  }, [identity]);
  return { ref, onScroll: ({ currentTarget }: UIEvent) => void tops.set(identity, currentTarget.scrollTop) };
}
