/** Cached answers. Each knows the commands that it came from, and is read again when their topics change. */

import { type Query, QueryCache, QueryClient, type QueryFilters, queryOptions } from "@tanstack/react-query";
import { type CommandName, commands, type Topic, topicsRead } from "./bindings";
import { noteDamage } from "./errors";

type Commands = typeof commands;
type Name = keyof Commands;

/** The command or commands that a query calls, and then their arguments. */
export type Key = readonly [Name | readonly Name[], ...unknown[]];

declare module "@tanstack/react-query" {
  interface Register {
    queryKey: Key;
  }
}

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

/** One command as a query: `useQuery(read("view", id))`. */
export function read<N extends Name>(name: N, ...args: Parameters<Commands[N]>) {
  const command = commands[name] as (...args: unknown[]) => Promise<Awaited<ReturnType<Commands[N]>>>;
  return queryOptions({ queryKey: [name, ...args] as Key, queryFn: () => command(...args) });
}

/** A query of the caller's own making, read again whenever one of `names` would be with `inputs` as its arguments. */
export const readWith = <T>(names: readonly Name[], inputs: unknown[], load: () => Promise<T>) =>
  queryOptions({ queryKey: [names, ...inputs] as Key, queryFn: load });

const wireName = (name: Name) => name.replace(/[A-Z]/g, (it) => `_${it.toLowerCase()}`) as CommandName;

export function refetchTopics(changed: Topic[]): Promise<void> {
  return refetch(({ queryKey: [names, ...args] }) =>
    [names].flat().some((name) => topicsRead(wireName(name), args).some((it) => changed.includes(it))),
  );
}

/** All that names a run under way, which is not in the study yet. */
export const refetchRun = (id: string): Promise<void> =>
  refetch(({ queryKey }) => queryKey.flat().includes(id));

/** What shows the labels of a run, or of any run, and has left the screen. */
export const hiddenLabelsOf = (run?: string): QueryFilters => ({
  type: "inactive",
  predicate: ({ queryKey: [name, id] }) => (name === "view" || name === "reviewOf") && id === (run ?? id),
});

/** After a lost connection, in which anything may have changed. */
export const refetchAll = (): Promise<void> => refetch(() => true);

export const refetchFailed = (): Promise<void> => refetch(({ state }) => state.status === "error");

/** Answers on their way may predate the change. They are let in first, so that a stream of changes starves no screen. */
async function refetch(predicate: (query: Query) => boolean): Promise<void> {
  const underWay = cache.getQueryCache().findAll({ predicate, fetchStatus: "fetching" });
  if (underWay.length > 0) await Promise.allSettled(underWay.map(({ promise }) => promise));
  await cache.invalidateQueries({ predicate }, { cancelRefetch: false });
}
