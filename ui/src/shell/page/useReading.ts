import { useMemo } from "react";
import type { Place, Span } from "../../api/bindings";
import { placeKey } from "../../viewer/paths";
import type { Range } from "../../viewer/text/paint";
import type { Reading } from "../../viewer/text/reading";
import { type RunTexts, sliceOf } from "./texts";

const NO_MATCHES: Span[] = [];

/** Serves a run's passages from the file. */
export function useReading(texts: RunTexts, matches = NO_MATCHES, focus: Span | null = null): Reading {
  const source = useMemo(
    () => ({
      heldLength: (place: Place) => texts.get(placeKey(place))?.text.length,
      loadText: async (place: Place, start: number, length: number) => {
        const held = texts.get(placeKey(place));
        if (!held) throw new Error("This text is not in the file.");
        return sliceOf(held, start, length);
      },
    }),
    [texts],
  );
  const marks = useMemo(() => {
    const marks = new Map<string, Range[]>();
    for (const { place, start, end } of matches) {
      const ranges = marks.get(placeKey(place)) ?? [];
      ranges.push({ start, end, kind: "found" });
      marks.set(placeKey(place), ranges);
    }
    return marks;
  }, [matches]);
  return useMemo(() => ({ ...source, marks, focus }), [source, marks, focus]);
}
