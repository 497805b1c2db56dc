/** The reading map's parts, in words. */

import type { Block, MapMark, RunSummary } from "../../api/bindings";
import { percent } from "../amounts";
import { counted, whole } from "../format";
import { isStep } from "../paths";

/** A part of the input that can be opened. */
export interface Stretch {
  start: number;
  end: number;
  /** What became of it. */
  sentence: string;
  /** The step or call that showed it. */
  path: string | null;
  /** Of evidence, as it was marked. */
  quote: string | null;
}

export const rangeOf = ({ start, end }: Stretch): string => `Characters ${whole(start)}–${whole(end)}`;

function fate({ kind, path }: Block): string {
  const where = path === null ? "" : `${isStep(path) ? "step" : "helper"} ${path}`;
  const sentences = {
    shown: path === null ? "In the first prompt" : isStep(path) ? `Shown by ${where}` : `Sent to ${where}`,
    cut: `Printed at ${where}, but cut before the model saw it`,
    unread: `Printed at ${where}, after which no model read on`,
    failed: `Sent to ${where}, whose call failed`,
    given: `Given to ${where} as its input, and never printed there`,
    unseen: "Not shown to a model",
  };
  return sentences[kind];
}

export function stretchOf(block: Block): Stretch {
  const isScattered = block.characters < 0.9 * (block.end - block.start);
  const part = isScattered ? `: ${counted(block.characters, "character")} of these` : "";
  return { ...block, sentence: `${fate(block)}${part}.`, quote: null };
}

export const stretchAt = (mark: MapMark): Stretch => ({ ...mark, path: null });

/** At least the root's share, where the log lacks sub-calls. */
export function shownShare({ root_share: root, seen_share: seen }: RunSummary): string | null {
  const share = seen ?? root;
  if (share === null) return null;
  return `${seen === null && share < 1 ? "≥" : ""}${percent(share, share > 0 && share < 0.1 ? 1 : 0)}`;
}
