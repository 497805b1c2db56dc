/** Which groups share a table, and which columns it needs. */

import type { ConditionView, GroupView } from "../../../api/bindings";

export type Columns = Record<"name" | "change" | "time" | "tokens" | "reached", boolean>;

/** Neighbours with the same factors. */
export function tablesOf(groups: GroupView[]): GroupView[][] {
  const factors = (group?: GroupView): string => JSON.stringify(group?.factors.map(({ name }) => name));
  const tables: GroupView[][] = [];
  for (const group of groups) {
    const last = tables.at(-1);
    if (last && factors(last[0]) === factors(group)) last.push(group);
    else tables.push([group]);
  }
  return tables;
}

export function firstRows(groups: GroupView[], count: number): GroupView[] {
  const shown: GroupView[] = [];
  let left = count;
  for (const group of groups) {
    if (left > 0) shown.push({ ...group, conditions: group.conditions.slice(0, left) });
    left -= group.conditions.length;
  }
  return shown;
}

export function columnsOf(groups: GroupView[]): Columns {
  const any = (has: (condition: ConditionView) => unknown): boolean =>
    groups.some((group) => group.conditions.some(has));
  return {
    name: groups[0]?.factors.length === 0 || any((it) => it.is_named),
    change: any((it) => it.change),
    time: any((it) => it.totals.seconds),
    tokens: any((it) => it.totals.tokens),
    reached: any((it) => it.totals.deepest_level !== null),
  };
}
