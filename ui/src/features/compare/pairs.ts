/** Both kinds of pair list in one shape, so that one table and one stepper serve them. */

import {
  type Cell,
  commands,
  type Page,
  type PairBasis,
  type PairKind,
  type RunSummary,
} from "../../api/bindings";
import { type PairList, pairListRoute } from "../routes";
import { CHANGES } from "./changes";

/** With repeats, `run` did as most did, and `query` selects them all. */
export interface PairSide {
  run: RunSummary;
  cell?: Cell;
  query?: string;
  /** Its condition's name and colour. A depth pair goes by its depths. */
  label?: string;
  colour?: number | null;
}

export interface PairRow {
  a: PairSide | null;
  b: PairSide | null;
  kind: PairKind;
  basis: PairBasis | null;
}

export function listIn(parameters: URLSearchParams): PairList {
  const [a, b] = [parameters.get("a"), parameters.get("b")];
  const name = parameters.get(a && b ? "only" : "change") ?? "";
  const kind = Object.hasOwn(CHANGES, name) ? (name as PairKind) : null;
  if (a && b) return { a, b, only: kind };
  return { query: parameters.get("q") ?? "", change: kind === "unpaired" ? null : kind };
}

export const kindOf = (list: PairList): PairKind | null => ("a" in list ? list.only : list.change);

export const withKind = (list: PairList, kind: PairKind | null): PairList =>
  "a" in list ? { ...list, only: kind } : { ...list, change: kind === "unpaired" ? null : kind };

export const identityOf = (list: PairList): string => `pairs ${pairListRoute(list)}`;

export const PAIR_COMMANDS = ["comparedPairs", "pairs"] as const;

export async function loadPairs(list: PairList, page: Page): Promise<{ total: number; rows: PairRow[] }> {
  if ("a" in list) {
    const { total, rows } = await commands.comparedPairs(list.a, list.b, list.only, page);
    return {
      total,
      rows: rows.map(({ a, b, change, basis }) => ({
        a,
        b,
        basis,
        kind: change ?? (a && b ? "unscored" : "unpaired"),
      })),
    };
  }
  const { total, pairs } = await commands.pairs(list.query, list.change, page);
  return {
    total,
    rows: pairs.map(({ a, b, change, basis }) => ({ a: { run: a }, b: { run: b }, basis, kind: change })),
  };
}
