import { CircleHelp, Equal, TrendingDown, TrendingUp } from "lucide-react";
import type { Change, PairPage } from "../bindings";
import { counted, whole } from "../viewer/format";

export const CHANGES = {
  broke: { name: "Broke", which: "that broke", Icon: TrendingDown },
  fixed: { name: "Fixed", which: "that were fixed", Icon: TrendingUp },
  same: { name: "Same", which: "that did not change", Icon: Equal },
  unscored: { name: "Unscored", which: "with no score", Icon: CircleHelp },
} satisfies Record<Change, unknown>;

export function changeIn(parameters: URLSearchParams): Change | null {
  const change = parameters.get("change");
  return change && change in CHANGES ? (change as Change) : null;
}

export function pairsSentence({ total, broke, fixed, unscored }: PairPage): string {
  if (unscored === total) return `${counted(total, "pair")}, with no scores to compare`;
  return `Of ${counted(total, "pair")}, ${whole(broke)} broke and ${counted(fixed, "was", "were")} fixed at the greater depth`;
}
