import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import type { CellsRequest, GroupView, MatrixPage } from "../../api/bindings";
import { cache, read } from "../../api/queries";
import type { Cursor } from "./matrix/cursor";

export const PAGE_COLUMNS = 100;

/** Which runs the matrix shows, and which it marks. */
export type Scope = Omit<CellsRequest, "group" | "page">;

export interface MatrixOutline {
  scope: Scope;
  /** Those with a column to show. */
  groups: (GroupView & { firstPage: MatrixPage })[];
  firstHighlighted: Cursor | null;
}

export const pageStart = (column: number): number => column - (column % PAGE_COLUMNS);

export const repeatsQuery = (query: string, threshold: number) =>
  queryOptions({ ...read("repeats", query, threshold), placeholderData: keepPreviousData });

/** The page that holds `column`. */
export function cellsQuery(scope: Scope, group: number, column: number) {
  const request = { ...scope, group, page: { offset: pageStart(column), limit: PAGE_COLUMNS } };
  return read("cells", request);
}

export async function columnAt(scope: Scope, group: number, column: number) {
  const page = await cache.fetchQuery(cellsQuery(scope, group, column));
  return page.columns[column - pageStart(column)];
}

/** Every group's first page at once, so that the matrix appears whole and its height never jumps. */
export const matrixQuery = (scope: Scope) =>
  queryOptions({
    queryKey: [["cells"], scope],
    placeholderData: keepPreviousData,
    queryFn: async (): Promise<MatrixOutline> => {
      const overview = await cache.fetchQuery(read("overview", scope.query));
      const withPage = async (group: GroupView) => ({
        ...group,
        firstPage: await cache.fetchQuery(cellsQuery(scope, group.number, 0)),
      });
      const groups = (await Promise.all(overview.groups.map(withPage))).filter(
        (it) => it.firstPage.total > 0,
      );
      for (const [group, { number, firstPage }] of groups.entries()) {
        const column = firstPage.first_highlighted;
        if (column === null) continue;
        const row = (await columnAt(scope, number, column))?.cells.findIndex((cell) => cell?.is_highlighted);
        return { scope, groups, firstHighlighted: { group, row: Math.max(row ?? 0, 0), column } };
      }
      return { scope, groups, firstHighlighted: null };
    },
  });
