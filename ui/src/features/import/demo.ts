/** The demo beside the user's own runs, where a query must ask for it. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { DemoCounts, DemoShare } from "../../api/bindings";
import { read } from "../../api/queries";

const ASKING = /(?:^|\s)is:(?:demo|scripted)(?=\s|$)/gi;

export const DEMO = "is:demo";

export const withDemo = (query: string): string => `${DEMO} ${withoutDemo(query)}`.trim();

export const withoutDemo = (query: string): string => query.replace(ASKING, "").trim();

/** All of the demo if one of these asks for it, and else all of the user's runs. */
export const scopeOf = (...asked: string[]): string => (asked.some((it) => it.match(ASKING)) ? DEMO : "");

export function useDemoShare(asked: string[]): DemoShare | undefined {
  const isApart = !!useQuery(read("status")).data?.demo;
  const { data } = useQuery({
    ...read("demoShare", asked),
    enabled: isApart,
    placeholderData: keepPreviousData,
  });
  return isApart ? data : undefined;
}

/** The whole that a query's `matching` runs are a part of: the user's own, the demo, or both. */
export function useWhole(query: string, matching = 0): DemoCounts | undefined {
  const { data: status } = useQuery(read("status"));
  const shown = useDemoShare([query])?.shown ?? 0;
  if (!status?.demo) return status;
  const { demo, runs, sources, labels } = status;
  if (shown > 0) return shown === matching ? demo : status;
  return { runs: runs - demo.runs, sources: sources - demo.sources, labels: labels - demo.labels };
}
