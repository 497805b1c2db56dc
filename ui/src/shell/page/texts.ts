/** The texts that the file holds, and finding words in them. */

import type { PageRun, Span, TextSlice } from "../../api/bindings";
import { placeKey } from "../../viewer/paths";

/** Every text of a run in reading order, each as far as the file holds it, by `placeKey`. */
export type RunTexts = Map<string, TextSlice>;

export function textsOf({ view, steps, held }: PageRun, texts: string[]): RunTexts {
  const longer = new Map(held.map(({ place, text }) => [placeKey(place), texts[text]]));
  const ofSteps = steps.flatMap((step) => [
    step.thinking,
    ...step.cells.flatMap((cell) => [
      cell.prose,
      cell.code,
      ...cell.calls.flatMap(({ prompt, reply }) => [prompt, reply]),
      cell.stdout,
      cell.stderr,
      ...cell.variables.map(({ value }) => value),
    ]),
    step.closing_prose,
    step.feedback,
  ]);
  const slices = [view.question, view.context, ...ofSteps, view.answer, view.expected, view.system_prompt];
  return new Map(
    slices
      .filter((slice) => !!slice)
      .map((slice) => [
        placeKey(slice.place),
        { ...slice, text: longer.get(placeKey(slice.place)) ?? slice.text },
      ]),
  );
}

export const MOST_MATCHES = 1000;

/** Where `words` stand, in any case. The system prompt is left out, as it is much the same in every run. */
export function find(texts: RunTexts, words: string): Span[] {
  const matches: Span[] = [];
  if (!words.trim()) return matches;
  const pattern = new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  for (const { place, text } of texts.values()) {
    if (place.field === "system_prompt") continue;
    for (const { index, 0: found } of text.matchAll(pattern)) {
      if (matches.push({ place, start: index, end: index + found.length }) === MOST_MATCHES) return matches;
    }
  }
  return matches;
}

/** As the window's `text` command: a window on a text, which splits no character. */
export function sliceOf(held: TextSlice, from: number, length: number): TextSlice {
  const boundary = (at: number): number => at + Number((held.text.codePointAt(at - 1) ?? 0) > 0xffff);
  const start = boundary(from);
  return { ...held, start, text: held.text.slice(start, boundary(from + length)) };
}
