import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import type { Page } from "../api/bindings";
import { report } from "../api/errors";
import { cache, readWith } from "../api/queries";
import { useActions } from "./actions";

/** So that going back finds each list where it was left. */
const cursors = new Map<string, number>();
const PAGE_JUMP = 15;
const ROWS_BEYOND_VIEW = 4;

/** For a screen that moves through a list while the list is not shown. */
export const setCursor = (identity: string, index: number): void => void cursors.set(identity, index);

export const pageAt = (index: number, limit = 100): Page => ({ offset: index - (index % limit), limit });

export interface Props<T> {
  label: string;
  /** Names the list's contents and order. */
  identity: string;
  total: number;
  pageSize?: number;
  rowHeight: number;
  rowClass: string;
  header?: ReactNode;
  pageQuery: (page: Page) => ReturnType<typeof readWith<T[]>>;
  /** If the screen has it already, the list appears with its rows. */
  firstPage?: T[];
  cells: (item: T) => ReactNode;
  onOpen: (item: T, index: number) => void;
  /** Further things to do with the row at the cursor. */
  actions?: { title: string; keys: string[]; run: (item: T) => unknown }[];
}

/** A virtual list that loads only the pages in view, with a cursor that the keys move. */
export function PagedList<T>(props: Props<T>): ReactNode {
  const { label, identity, total, rowHeight, header, pageQuery, onOpen, actions = [] } = props;
  const id = useId();
  const grid = useRef<HTMLDivElement>(null);
  const list = useRef<VirtuosoHandle>(null);
  const remembered = Math.min(cursors.get(identity) ?? 0, total - 1);
  const isNearTop = (index: number): boolean => index * rowHeight < innerHeight / 2;
  const [{ first, ...shown }, show] = useState({ identity, first: remembered, key: 0 });
  const [position, setPosition] = useState(first);
  const [isAtTop, setAtTop] = useState(isNearTop(first));
  if (shown.identity !== identity) {
    // Rows that are in the right place take the new contents, which is far quicker than making new rows.
    const keepsRows = isAtTop && isNearTop(remembered);
    show({ identity, first: remembered, key: keepsRows ? shown.key : shown.key + 1 });
    setPosition(remembered);
    setAtTop(isNearTop(remembered));
  }
  const cursor = Math.min(position, total - 1);

  useEffect(() => {
    if (document.activeElement === document.body) grid.current?.focus();
  }, [identity]);

  const moveTo = (wanted: number): void => {
    const index = Math.max(0, Math.min(wanted, total - 1));
    cursors.set(identity, index);
    setPosition(index);
    list.current?.scrollIntoView({ index });
  };
  const moveBy = (rows: number) => (): void => {
    grid.current?.focus();
    moveTo(cursor + rows);
  };
  const withItem = (run: (item: T, index: number) => unknown) => (): void => {
    const page = pageAt(cursor, props.pageSize);
    Promise.resolve(heldPage(props, page) ?? cache.fetchQuery(pageQuery(page)))
      .then((items) => {
        const item = items[cursor - page.offset];
        return item && run(item, cursor);
      })
      .catch(report);
  };
  useActions([
    { keys: ["J", "↓"], repeats: true, run: moveBy(1) },
    { keys: ["K", "↑"], repeats: true, run: moveBy(-1) },
    { keys: ["PageDown"], repeats: true, run: moveBy(PAGE_JUMP) },
    { keys: ["PageUp"], repeats: true, run: moveBy(-PAGE_JUMP) },
    { keys: ["Home"], run: moveBy(-total) },
    { keys: ["End"], run: moveBy(total) },
    { keys: ["Enter"], run: withItem(onOpen) },
    ...actions.map((action) => ({ ...action, run: withItem(action.run) })),
  ]);

  return (
    <div
      ref={grid}
      className="list"
      role="grid"
      aria-label={label}
      aria-rowcount={total}
      aria-activedescendant={`${id}-${cursor}`}
      tabIndex={0}
    >
      {header}
      <Virtuoso
        key={shown.key}
        ref={list}
        role="rowgroup"
        tabIndex={-1}
        totalCount={total}
        fixedItemHeight={rowHeight}
        increaseViewportBy={ROWS_BEYOND_VIEW * rowHeight}
        initialItemCount={isNearTop(first) ? Math.min(total, Math.ceil(innerHeight / rowHeight)) : 0}
        initialTopMostItemIndex={isNearTop(first) ? 0 : { index: first, align: "center" }}
        atTopStateChange={setAtTop}
        itemContent={(index) => (
          <Row {...props} id={`${id}-${index}`} index={index} isCursor={index === cursor} onPoint={moveTo} />
        )}
      />
    </div>
  );
}

const heldPage = <T,>(list: Props<T>, page: Page): T[] | undefined =>
  page.offset === 0 ? list.firstPage : undefined;

type RowProps<T> = Props<T> & {
  id: string;
  index: number;
  isCursor: boolean;
  onPoint: (index: number) => void;
};

function Row<T>({ id, index, isCursor, onPoint, ...list }: RowProps<T>): ReactNode {
  const page = pageAt(index, list.pageSize);
  const held = heldPage(list, page);
  const draw = (item: T | undefined, error?: Error | null): ReactNode => (
    <div
      id={id}
      className={`list-row ${list.rowClass}`}
      style={{ height: list.rowHeight }}
      role="row"
      aria-rowindex={index + 1}
      aria-selected={isCursor}
      onClick={() => {
        onPoint(index);
        if (item) list.onOpen(item, index);
      }}
    >
      {item ? list.cells(item) : <span className="placeholder clip">{error?.message}</span>}
    </div>
  );
  if (held) return draw(held[index]);
  return <Loaded query={list.pageQuery(page)} at={index - page.offset} draw={draw} />;
}

interface LoadedProps<T> {
  query: ReturnType<Props<T>["pageQuery"]>;
  at: number;
  draw: (item: T | undefined, error: Error | null) => ReactNode;
}

function Loaded<T>({ query, at, draw }: LoadedProps<T>): ReactNode {
  const { data, error } = useQuery(query);
  return draw(data?.[at], error);
}
