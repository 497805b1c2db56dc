import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { commands, type Sort } from "../../api/bindings";
import { readWith } from "../../api/queries";
import { pageAt } from "../../kit/PagedList";
import { HITS_IN_PAGE } from "../search/Hits";

export const RUNS_IN_PAGE = 50;

/** All that the screen first shows, with what was asked, so that it changes as a whole. */
export function listingOf(query: string, sort: Sort, wantsHits: boolean) {
  const load = async () => {
    const runs = await commands.runs(query, sort, pageAt(0, RUNS_IN_PAGE));
    const hits = runs.has_text && wantsHits ? await commands.search(query, pageAt(0, HITS_IN_PAGE)) : null;
    return { query, sort, runs, hits };
  };
  return queryOptions({
    ...readWith(["runs", "search"], [query, sort, wantsHits], load),
    placeholderData: keepPreviousData,
  });
}
