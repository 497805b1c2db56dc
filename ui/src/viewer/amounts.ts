/** Scores, statistics and money, rounded as the command line rounds them. */

import type { Interval, Spending } from "../api/bindings";
import { short, TOKEN_BASES, UNKNOWN } from "./format";

const signedTenths = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1, signDisplay: "exceptZero" });

type Known = number | null | undefined;

/** What arithmetic leaves of an exact 0 or 1. */
const NOISE = 1e-9;

/** Never rounds a share that is neither none nor all to 0 or 100. */
export function points(share: number, decimals = 1): string {
  const [scale, step] = [100 * 10 ** decimals, 10 ** -decimals];
  const rounded = Math.round(share * scale);
  if (rounded === 0 && share > NOISE) return `<${step.toFixed(decimals)}`;
  if (rounded === scale && share < 1 - NOISE) return `>${(100 - step).toFixed(decimals)}`;
  return (rounded * step).toFixed(decimals);
}

export const percent = (share: Known, decimals = 1): string =>
  typeof share === "number" ? `${points(share, decimals)}%` : UNKNOWN;

/** In points. A narrow interval keeps a decimal, so that its ends differ. */
export function interval(range: Interval | null | undefined): string {
  if (!range) return UNKNOWN;
  const decimals = range.high - range.low < 0.05 ? 1 : 0;
  return [range.low, range.high].map((end) => points(end, decimals)).join("–");
}

/** Never rounded across 0.05. */
export function pValue(p: number): string {
  if (p < 0.001) return "p < 0.001";
  if (p >= 0.995) return "p = 1";
  return `p = ${p < 0.1 ? (p < 0.05 ? Math.min(p, 0.049) : p).toFixed(3) : p.toFixed(2)}`;
}

export function dollars(amount: Known): string {
  if (typeof amount !== "number") return UNKNOWN;
  if (amount === 0) return "$0";
  return `$${amount.toFixed(Math.min(Math.max(1 - Math.floor(Math.log10(amount)), 2), 6))}`;
}

export const tokens = (count: Known, { token_basis }: Pick<Spending, "token_basis">): string =>
  typeof count === "number" ? TOKEN_BASES[token_basis].sign + short(Math.round(count)) : UNKNOWN;

export const signedPoints = (difference: number): string =>
  signedTenths.format(difference * 100).replace("-", "−");

type Cost = Pick<Spending, "dollars" | "cost_basis" | "cost_is_partial">;

export function cost({ dollars: amount, cost_basis, cost_is_partial }: Cost): string {
  if (amount === null) return UNKNOWN;
  return `${cost_basis === "estimated" ? "est. " : ""}${cost_is_partial ? "≥" : ""}${dollars(amount)}`;
}
