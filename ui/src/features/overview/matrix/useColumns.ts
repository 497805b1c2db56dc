import { useQueries } from "@tanstack/react-query";
import type { MatrixColumn } from "../../../api/bindings";
import { useSettled } from "../../../kit/useSettled";
import { cellsQuery, pageStart, PAGE_COLUMNS, type Scope } from "../queries";

/** The columns from `first` to `last`, of which those still loading are undefined. */
export function useColumns(scope: Scope, group: number, first: number, last: number) {
  const start = pageStart(first);
  // Dragging the scroll bar passes a hundred pages, and only the one that it rests on is worth asking for.
  const isResting = Math.abs(useSettled(start) - start) <= PAGE_COLUMNS;
  const pages = useQueries({
    queries: Array.from({ length: (pageStart(last) - start) / PAGE_COLUMNS + 1 }, (_, page) => ({
      ...cellsQuery(scope, group, start + page * PAGE_COLUMNS),
      enabled: isResting,
    })),
  });
  const at = (index: number): MatrixColumn | undefined =>
    pages[(pageStart(index) - start) / PAGE_COLUMNS]?.data?.columns[index - pageStart(index)];
  return {
    columns: Array.from({ length: last - first + 1 }, (_, n) => ({
      index: first + n,
      column: at(first + n),
    })),
    error: pages.find((page) => page.error)?.error,
  };
}
