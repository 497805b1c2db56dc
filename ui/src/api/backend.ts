/** Cached answers from the study, dropped whenever any process writes to it. */

import { QueryCache, QueryClient, queryOptions } from "@tanstack/react-query";
import { toast } from "sonner";
import { type Change, commands, type Page, type Sort } from "./bindings";
import { noteDamage } from "./damage";

/** Short, so that a watched log is seen to grow. */
const POLL_MILLISECONDS = 200;

export const cache = new QueryClient({
  queryCache: new QueryCache({ onError: noteDamage }),
  defaultOptions: {
    queries: {
      networkMode: "always",
      retry: false,
      staleTime: Infinity,
      gcTime: 60_000,
      refetchOnWindowFocus: false,
    },
    mutations: { networkMode: "always" },
  },
});

export const queries = {
  status: () => queryOptions({ queryKey: ["status"], queryFn: () => commands.status() }),
  codebook: () => queryOptions({ queryKey: ["codebook"], queryFn: () => commands.codebook() }),
  runs: (query: string, sort: Sort, page: Page) =>
    queryOptions({ queryKey: ["runs", query, sort, page], queryFn: () => commands.runs(query, sort, page) }),
  search: (query: string, page: Page) =>
    queryOptions({ queryKey: ["search", query, page], queryFn: () => commands.search(query, page) }),
  pairs: (query: string, change: Change | null, page: Page) =>
    queryOptions({
      queryKey: ["pairs", query, change, page],
      queryFn: () => commands.pairs(query, change, page),
    }),
  overview: (query = "") =>
    queryOptions({ queryKey: ["overview", query], queryFn: () => commands.overview(query) }),
  view: (id: string) => queryOptions({ queryKey: ["run", id, "view"], queryFn: () => commands.view(id) }),
  steps: (id: string, paths: string[]) =>
    queryOptions({ queryKey: ["run", id, "steps", paths], queryFn: () => commands.steps(id, paths) }),
  diff: (a: string, b: string) =>
    queryOptions({ queryKey: ["diff", a, b], queryFn: () => commands.diff(a, b) }),
};

export const refresh = (): Promise<void> => cache.invalidateQueries();

export async function watchStudy(): Promise<never> {
  const version = (): Promise<string | null> => commands.version().catch(() => null);
  for (let seen = await version(); ;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const now = await version();
    if (now !== seen) await refresh();
    seen = now;
  }
}

export const messageOf = (error: unknown): string =>
  typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);

export function report(error: unknown): void {
  if (!noteDamage(error)) toast.error(messageOf(error), { duration: 12_000 });
}
