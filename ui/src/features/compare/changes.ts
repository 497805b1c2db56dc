import { CircleHelp, Equal, TrendingDown, TrendingUp, Unlink } from "lucide-react";
import type { PairKind, PairPage } from "../../api/bindings";
import { counted, whole } from "../../viewer/format";

export const CHANGES = {
  broke: { name: "Broke", which: "that broke", Icon: TrendingDown },
  fixed: { name: "Fixed", which: "that were fixed", Icon: TrendingUp },
  same: { name: "Same", which: "that did not change", Icon: Equal },
  unscored: { name: "Unscored", which: "with no score", Icon: CircleHelp },
  unpaired: { name: "Unpaired", which: "with one side only", Icon: Unlink },
} satisfies Record<PairKind, unknown>;

export function pairsSentence({ total, broke, fixed, unscored }: PairPage): string {
  if (unscored === total) return `${counted(total, "pair")}, with no scores to compare`;
  return `Of ${counted(total, "pair")}, ${whole(broke)} broke and ${counted(fixed, "was", "were")} fixed at the greater depth`;
}
