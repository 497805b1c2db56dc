/** How a group shares its width among labels, cells and scores. */

import type { GroupView, MatrixPage } from "../../../api/bindings";
import { textOf } from "./cell";

export const SCORE_PIXELS = 56;
/** Few widths, so that most groups line up. */
const LABEL_WIDTHS = [92, 156, 200, 260, 340, 440];
/** A wider label takes two lines where the cells need the room. */
const WIDE_LABEL = 200;
const LABEL_CHAR = 6.1;
/** The dot, the gaps and an asterisk. */
const LABEL_TRIM = 30;
const SMALL_CHAR = 5.8;
const PITCH = { squeezed: 19, scrolling: 24, usual: 30, most: 96 };
const MOST_ID_PIXELS = 130;

export interface Geometry {
  label: number;
  /** Labels take two lines. */
  wraps: boolean;
  /** From one column to the next. */
  pitch: number;
  /** The width left for cells. */
  room: number;
  /** Every so many columns show their sample's id. */
  idStride: number;
}

const longest = (texts: (string | null)[]): number => Math.max(0, ...texts.map((text) => text?.length ?? 0));

export function geometryOf(
  { conditions }: GroupView,
  { columns, total }: MatrixPage,
  width: number,
): Geometry {
  const labelText = longest(conditions.map((condition) => condition.label)) * LABEL_CHAR;
  const labelFor = (pixels: number): number =>
    LABEL_WIDTHS.find((it) => it >= pixels + LABEL_TRIM) ?? Math.max(...LABEL_WIDTHS);
  const roomBeside = (label: number): number => Math.max(width - label - SCORE_PIXELS, PITCH.scrolling);
  const [oneLine, twoLines] = [labelFor(labelText), labelFor(labelText * 0.65)];
  const wraps =
    oneLine > WIDE_LABEL &&
    (total * PITCH.scrolling > roomBeside(oneLine) || labelText + LABEL_TRIM > oneLine);
  const label = wraps ? twoLines : oneLine;
  const room = roomBeside(label);

  // Later pages of numbered samples have longer ids than the first.
  const idChars = Math.max(longest(columns.map((column) => column.sample)), String(total).length);
  const id = Math.min(Math.ceil(idChars * SMALL_CHAR) + 8, MOST_ID_PIXELS);
  const text = longest(columns.flatMap(({ cells }) => cells.map((cell) => cell && textOf(cell))));
  const narrowest = total * PITCH.squeezed <= room ? PITCH.squeezed : PITCH.scrolling;
  const least = Math.max(narrowest, text * SMALL_CHAR + 4);
  const pitch = Math.floor(Math.max(least, Math.min(room / total, Math.max(id, PITCH.usual), PITCH.most)));
  return { label, wraps, pitch, room, idStride: Math.ceil(id / pitch) };
}
