/** Places the labels of a map's marks in one row, so that none covers another. */

import type { MapMark } from "../../api/bindings";

const PIXELS_PER_LETTER = 6.3;
const POINTER_PIXELS = 14;

export type LabelSide = "left" | "right" | null;

/** The side of its pointer on which each mark has its label. One with no room, or whose name is taken, has none. */
export function labelSides(marks: MapMark[], characters: number, width: number): LabelSide[] {
  const places = marks.map(({ start }) => (width * start) / characters);
  const taken: [number, number][] = [];
  const named = new Set<string>();
  return marks.map(({ title }, index) => {
    if (named.has(title)) return null;
    const [at, length] = [places[index] ?? 0, title.length * PIXELS_PER_LETTER + POINTER_PIXELS];
    const spans: [LabelSide, number, number][] = [
      ["right", at, at + length],
      ["left", at - length, at],
    ];
    const free = spans.filter(
      ([, from, to]) => from >= 0 && to <= width && taken.every(([start, end]) => to <= start || from >= end),
    );
    const coversNoPointer = ([, from, to]: (typeof spans)[number]): boolean =>
      places.every((place) => Math.abs(place - at) < POINTER_PIXELS / 2 || place < from || place > to);
    const span = free.find(coversNoPointer) ?? free[0];
    if (!span) return null;
    taken.push([span[1], span[2]]);
    named.add(title);
    return span[0];
  });
}
