/** A queue's plan in words. */

import type { Queue, QueueOrder } from "../../api/bindings";
import { joined } from "../../viewer/format";

export const ORDERS: Record<QueueOrder, { name: string; meaning: string }> = {
  all: { name: "In order", meaning: "Sample by sample, with each sample's conditions together." },
  flagged_first: { name: "Flagged first", meaning: "The runs that a detector flagged, and then the rest." },
  random: { name: "Random", meaning: "A random sample. The same seed draws the same runs in any study." },
  stratified: {
    name: "Stratified",
    meaning: "A random sample with equally many runs from each condition, as far as they have them.",
  },
};

export const isDrawn = (order: QueueOrder): boolean => order === "random" || order === "stratified";

const RECHECK = /(?:^|\s)recheck:(\S+)/i;

/** The code that a queue looks at runs again for, or "any". */
export const recheckOf = ({ plan }: Queue): string | undefined => RECHECK.exec(plan.query)?.[1];

/** The runs whose counts a queue adds to. Once it is done, `recheck:` matches none of them. */
export const countedBy = ({ plan }: Queue): string => plan.query.replace(RECHECK, "").trim();

export const drawName = ({ plan: { order, seed, blind } }: Queue): string =>
  joined(order === "all" && blind ? "Shuffled" : ORDERS[order].name, isDrawn(order) && `seed ${seed}`);
