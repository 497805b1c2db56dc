import { CircleHelp, Equal, TrendingDown, TrendingUp } from "lucide-react";
import type { Change } from "../bindings";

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
