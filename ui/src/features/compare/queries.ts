import { commands, type ConditionView, type Overview } from "../../api/bindings";
import { readWith } from "../../api/queries";

export const conditionsIn = (overview: Overview | undefined): ConditionView[] =>
  overview?.groups.flatMap((group) => group.conditions) ?? [];

export const runCount = (query: string) =>
  readWith(
    ["runs"],
    [query],
    async () =>
      (await commands.runs(query, { key: "sample", descending: false }, { offset: 0, limit: 1 })).total,
  );
