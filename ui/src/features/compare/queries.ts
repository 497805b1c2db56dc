import { queryOptions } from "@tanstack/react-query";
import { commands, type ConditionView, type Overview } from "../../api/bindings";

export const conditionsIn = (overview: Overview | undefined): ConditionView[] =>
  overview?.groups.flatMap((group) => group.conditions) ?? [];

export const comparisonOf = (a: string, b: string) =>
  queryOptions({ queryKey: ["comparison", a, b], queryFn: () => commands.comparison(a, b) });

export const runCount = (query: string) =>
  queryOptions({
    queryKey: ["run count", query],
    queryFn: async () =>
      (await commands.runs(query, { key: "sample", descending: false }, { offset: 0, limit: 1 })).total,
  });
