/** Picking out of a run's review what the screen shows. */

import type { FlagView, Remark, RunReview } from "../../api/bindings";
import type { Pin } from "../../viewer/tags";

export function ownRemark<Kind extends Remark["kind"]>(
  { author, marks }: RunReview,
  kind: Kind,
): Extract<Remark, { kind: Kind }> | undefined {
  return marks
    .filter((mark) => mark.author === author)
    .map(({ remark }) => remark)
    .find((remark): remark is Extract<Remark, { kind: Kind }> => remark.kind === kind);
}

/** Everyone's decisive steps. */
export const pinsOf = (review: RunReview | undefined): Pin[] =>
  review?.marks.flatMap(({ author, remark }) =>
    remark.kind === "decisive_step" ? { step: remark.step, author } : [],
  ) ?? [];

export const openFlags = (flags: FlagView[]): FlagView[] => flags.filter(({ state }) => state === "open");

/** A decision covers every flag of a code, and the first gives the label its evidence. */
export const firstOfEachCode = (flags: FlagView[]): FlagView[] =>
  flags.filter((flag, index) => flags.findIndex(({ code }) => code === flag.code) === index);

/** The flag that the keys decide on: the one chosen, or else the likeliest cause. */
export function currentFlag(flags: FlagView[], chosen: string | null): FlagView | undefined {
  const open = openFlags(flags);
  const rankOf = ({ rank }: FlagView): number => rank ?? Number.MAX_SAFE_INTEGER;
  return open.find(({ code }) => code === chosen) ?? open.sort((a, b) => rankOf(a) - rankOf(b))[0];
}

/** A flag's evidence, and how far its rule can be trusted. */
export const flagTip = ({ evidence, reliability }: FlagView): string =>
  reliability ? `${evidence}\n\n${reliability}` : evidence;
