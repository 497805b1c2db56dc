/** Cuts text into pieces by overlapping ranges, so that styling never adds or drops a character. */

export interface Range {
  start: number;
  end: number;
  kind: string;
}

export interface Piece {
  text: string;
  kinds: string[];
}

/** `offset` is where `text` begins, on the scale of the ranges. */
export function paint(text: string, ranges: Range[], offset = 0): Piece[] {
  const edges = ranges
    .map(({ start, end, kind }) => ({
      start: Math.max(start - offset, 0),
      end: Math.min(end - offset, text.length),
      kind,
    }))
    .filter(({ start, end }) => start < end)
    .flatMap(({ start, end, kind }) => [
      { at: start, kind, change: 1 },
      { at: end, kind, change: -1 },
    ])
    .sort((a, b) => a.at - b.at);
  const open = new Map<string, number>();
  const pieces: Piece[] = [];
  let done = 0;
  for (const { at, kind, change } of edges) {
    if (at > done) pieces.push({ text: text.slice(done, at), kinds: [...open.keys()] });
    done = at;
    const count = (open.get(kind) ?? 0) + change;
    if (count > 0) open.set(kind, count);
    else open.delete(kind);
  }
  if (done < text.length) pieces.push({ text: text.slice(done), kinds: [] });
  return pieces;
}

const CHARACTERS_PER_LINE = 110;

/** Where a preview of about `lines` lines ends. A text that is only a little longer is not cut. */
export function previewEnd(text: string, lines: number): number {
  const endOf = (count: number): number =>
    Math.min(text.split("\n", count).join("\n").length, count * CHARACTERS_PER_LINE);
  if (endOf(Math.ceil(lines * 1.4)) >= text.trimEnd().length) return text.length;
  const end = endOf(lines);
  const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  return splitsPair ? end + 1 : end;
}
