/** Every view as an address, and back again. */

import type { Change, Field, PairKind, RunSummary, Span } from "../api/bindings";
import { FIELDS } from "../viewer/format";
import { isPath, sectionOf, TASK } from "../viewer/paths";

type Parameters = Record<string, string | number | null | undefined>;

export function address(path: string, parameters: Parameters): string {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

export const runsRoute = (query = ""): string => address("/runs", { q: query });

export const overviewRoute = (query = ""): string => address("/overview", { q: query });
export const figuresRoute = (query = ""): string => address("/overview/figures", { q: query });
export const repeatsRoute = (query = ""): string => address("/overview/repeats", { q: query });

/** Two queries side by side. */
export const compareRoute = (a: string, b: string, only: PairKind | null = null): string =>
  address("/compare", { a, b, only });

export const correctionsRoute = "/overview/corrections";
export const sourcesRoute = "/sources";
/** How the files whose paths begin with `within` are read, with `file` as the example. */
export const importRoute = (within = "", file = ""): string => address("/import", { within, file });
export const pricesRoute = "/overview/prices";
export const scoresRoute = (query = ""): string => address("/overview/scores", { q: query });

export const pairsRoute = (query = "", change: Change | null = null): string =>
  address("/compare", { q: query, change });

export const runRoute = (id: string, at?: string | Span | null): string =>
  addressAt(`/runs/${encodeURIComponent(id)}`, at);

/** `at` is a section of the transcript that `path` shows, or a span to reveal. */
export function addressAt(path: string, at?: string | Span | null): string {
  if (!at || typeof at === "string") return address(path, { at });
  const { place, start, end } = at;
  return address(path, { at: sectionOf(place), field: place.field, index: place.index, start, end });
}

export function positionIn(parameters: URLSearchParams): { at: string; focus: Span | null } {
  const at = parameters.get("at") ?? TASK;
  const field = parameters.get("field");
  if (!field || !(field in FIELDS)) return { at, focus: null };
  const number = (name: string): number => Number(parameters.get(name));
  const place = { step: isPath(at) ? at : null, field: field as Field, index: number("index") };
  return { at, focus: { place, start: number("start"), end: number("end") } };
}

/** Every sample at two depths, or the samples of two queries. */
export type PairList =
  { query: string; change: Change | null } | { a: string; b: string; only: PairKind | null };

export const pairListRoute = (list: PairList): string =>
  "a" in list ? compareRoute(list.a, list.b, list.only) : pairsRoute(list.query, list.change);

/** Where a diff stands in the list of pairs that it was opened from. */
export type PairPosition = PairList & { index: number };

export function diffRoute(a: string, b: string, from?: PairPosition): string {
  const list =
    from &&
    ("a" in from ? { a: from.a, b: from.b, only: from.only } : { q: from.query, change: from.change });
  return address(`/compare/${encodeURIComponent(a)}/${encodeURIComponent(b)}`, {
    ...list,
    pair: from?.index,
  });
}

/** An original stands left of its re-run, and otherwise the lower depth stands left. */
export function orderedDiffRoute(one: RunSummary, other: RunSummary): string {
  const swap = one.parent === other.id || (other.parent !== one.id && (other.depth ?? 0) < (one.depth ?? 0));
  return swap ? diffRoute(other.id, one.id) : diffRoute(one.id, other.id);
}

/** The list of queues, and the form for a new one over `query`. */
export const reviewRoute = (query = ""): string => address("/review", { q: query });

/** The address counts from 1, as the screen does. */
export const queueRoute = (queue: number, position: number): string =>
  `/review/queue/${queue}/${position + 1}`;
export const queueEndRoute = (queue: number): string => `/review/queue/${queue}/end`;
export const isQueueRoute = (path: string): boolean => path.startsWith("/review/queue/");

export const notesRoute = (query = ""): string => address("/review/notes", { q: query });
export const codebookRoute = (code = ""): string => address("/review/codebook", { code });
export const findRestRoute = (code = "", query = ""): string =>
  address("/review/similar", { code, q: query });
export const countsRoute = (query = ""): string => address("/review/counts", { q: query });
export const judgeRoute = (query = ""): string => address("/review/judge", { q: query });
export const agreementRoute = (query = ""): string => address("/review/agreement", { q: query });
