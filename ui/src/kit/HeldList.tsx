import type { ReactNode } from "react";
import { readWith } from "../api/queries";
import { PagedList, type Props as PagedProps } from "./PagedList";

type Props<T> = Omit<PagedProps<T>, "total" | "pageQuery" | "firstPage" | "pageSize"> & { items: T[] };

/** A `PagedList` of items that are all at hand. Its pages hold only places, so they never go stale. */
export function HeldList<T>({ items, cells, onOpen, actions = [], ...list }: Props<T>): ReactNode {
  const withItem =
    <R,>(use: (item: T, index: number) => R) =>
    ({ index }: { index: number }): R | undefined => {
      const item = items[index];
      return item === undefined ? undefined : use(item, index);
    };
  return (
    <PagedList<{ index: number }>
      {...list}
      total={items.length}
      pageQuery={({ offset, limit }) =>
        readWith([], [offset, limit], async () =>
          Array.from({ length: limit }, (_, at) => ({ index: offset + at })),
        )
      }
      cells={withItem(cells)}
      onOpen={withItem(onOpen)}
      actions={actions.map((action) => ({ ...action, run: withItem(action.run) }))}
    />
  );
}
