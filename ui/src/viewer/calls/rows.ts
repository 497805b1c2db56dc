/** What the table says of a call, and which of its rows it shows. */

import type { CallInput, CallTable, CallView, Stop } from "../../api/bindings";
import { ENDINGS, STOPS, UNKNOWN, whole } from "../format";

export interface Trouble {
  name: string;
  tone: "wrong" | "caution";
  detail: string;
}

const STOP_NAMES: Record<Stop, string> = {
  cut_off: "Cut off",
  refused: "Refused",
  filtered: "Filtered",
  interrupted: "Interrupted",
};

export function troublesOf({ error, stop, starved, nested_ending: ending, row }: CallView): Trouble[] {
  const caution = (name: string, detail: string): Trouble => ({ name, tone: "caution", detail });
  return [
    error !== null && { name: "Failed", tone: "wrong" as const, detail: error },
    stop && caution(STOP_NAMES[stop], STOPS[stop]),
    starved !== null && caution("No text sent", starved),
    error === null &&
      ending &&
      ending !== "answered" &&
      caution(ENDINGS[ending], "The nested run did not hand in an answer by itself."),
    error === null && row.reply === "" && caution("Empty", "The log holds no reply."),
  ].filter((trouble) => !!trouble);
}

export const stretchOf = ({ start, end }: CallInput): string => `${whole(start)}–${whole(end)}`;

export const inputOf = ({ input }: CallView): string =>
  input ? stretchOf(input) + (input.other_stretches > 0 ? ` +${input.other_stretches}` : "") : UNKNOWN;

/** A label that all the tallied replies begin with, such as "Answer: ". It is shown once. */
export function leadOf({ replies }: CallTable): string {
  const lead = replies[0]?.text.match(/^[^:]+: /)?.[0] ?? "";
  return replies.length > 1 && replies.every(({ text }) => text.startsWith(lead)) ? lead : "";
}

const FIRST_ROWS = 10;
/** Rows further down that are shown because they stand out. */
const MOST_STANDOUTS = 10;
/** Fewer rows than this are not worth folding. */
const LEAST_FOLDED = 3;

/** A call's row, or the calls that are folded away between two rows. */
export type Line<Call> = { call: Call } | { folded: Call[] };

/** The first rows, the first that stand out and all that `isWanted`, with the rest folded in between. */
export function linesOf<Call>(
  calls: Call[],
  standsOut: (call: Call) => boolean,
  isWanted: (call: Call) => boolean,
): Line<Call>[] {
  const standouts = new Set(calls.slice(FIRST_ROWS).filter(standsOut).slice(0, MOST_STANDOUTS));
  const lines: Line<Call>[] = [];
  calls.forEach((call, index) => {
    const last = lines.at(-1);
    if (index < FIRST_ROWS || standouts.has(call) || isWanted(call)) lines.push({ call });
    else if (last && "folded" in last) last.folded.push(call);
    else lines.push({ folded: [call] });
  });
  return lines.flatMap<Line<Call>>((line) =>
    "folded" in line && line.folded.length < LEAST_FOLDED ? line.folded.map((call) => ({ call })) : line,
  );
}
