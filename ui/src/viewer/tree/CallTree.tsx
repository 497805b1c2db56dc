import clsx from "clsx";
import { ChevronDown, ChevronRight } from "lucide-react";
import {
  type KeyboardEvent,
  memo,
  type ReactNode,
  useCallback,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import type { CallNode } from "../../api/bindings";
import { cost, tokens } from "../amounts";
import { duration, UNKNOWN } from "../format";
import { isPath, parentOf, TASK } from "../paths";
import { NodeTags } from "./NodeTags";
import { childCounts, flagsByNode, foldedAtFirst, nearest, nodeName, type TreeFlag, unfolded } from "./nodes";

const PAGE_ROWS = 8;

interface Props {
  nodes: CallNode[];
  flags: TreeFlag[];
  /** The reader's place in the run. */
  current: string;
  onOpen: (section: string) => void;
}

/** Who asked whom: the main model, its steps that made calls, and the runs nested in those. */
export function CallTree({ nodes, flags, current, onOpen }: Props): ReactNode {
  const id = useId();
  const tree = useRef<HTMLDivElement>(null);
  const counts = useMemo(() => childCounts(nodes), [nodes]);
  const [folded, setFolded] = useState(() => foldedAtFirst(counts));
  const shown = useMemo(() => unfolded(nodes, folded), [nodes, folded]);
  const places = useMemo(() => new Map(shown.map(({ path }, index) => [path, index])), [shown]);
  const codes = useMemo(() => flagsByNode(shown, flags), [shown, flags]);
  const hasDollars = nodes.some((node) => node.cost.dollars !== null);

  // The cursor follows the reader, until the keys move it.
  const [moved, setMoved] = useState<{ from: string; to: string } | null>(null);
  const cursor = nearest(places, moved?.from === current ? moved.to : isPath(current) ? current : "");
  const index = places.get(cursor) ?? 0;
  useEffect(() => {
    const [list, row] = [tree.current, tree.current?.children[index] as HTMLElement | undefined];
    if (!list || !row) return;
    const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), row.offsetTop);
  }, [index]);

  const fold = useCallback((path: string, isFolded: boolean) => {
    setFolded((folded) => new Set(isFolded ? [...folded, path] : [...folded].filter((it) => it !== path)));
  }, []);
  const open = useCallback(
    (path: string) => {
      setMoved(null);
      onOpen(path || TASK);
    },
    [onOpen],
  );
  const moveTo = (wanted: number): void =>
    setMoved({ from: current, to: shown[Math.max(0, Math.min(wanted, shown.length - 1))]?.path ?? "" });
  const isOpen = counts.has(cursor) && !folded.has(cursor);
  const keys: Record<string, () => unknown> = {
    ArrowDown: () => moveTo(index + 1),
    ArrowUp: () => moveTo(index - 1),
    PageDown: () => moveTo(index + PAGE_ROWS),
    PageUp: () => moveTo(index - PAGE_ROWS),
    Home: () => moveTo(0),
    End: () => moveTo(shown.length),
    ArrowRight: () => (isOpen ? moveTo(index + 1) : fold(cursor, false)),
    ArrowLeft: () =>
      isOpen ? fold(cursor, true) : moveTo(places.get(nearest(places, parentOf(cursor))) ?? 0),
    Enter: () => open(cursor),
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const run = keys[event.key];
    if (!run || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    run();
  };

  const widest = shown.reduce(
    (most, node) => Math.max(most, 2 * node.indent + nodeName(node).join(" ").length),
    0,
  );
  return (
    <div className="call-tree" style={{ "--name-width": `${widest + 2}ch` }}>
      <div className="tree-row tree-head" aria-hidden>
        <span className="tree-name">
          {nodes.some(({ indent }) => indent > 1) && (
            <button
              className="quiet link"
              tabIndex={-1}
              onClick={() => setFolded(new Set(folded.size > 0 ? [] : [...counts.keys()].filter(Boolean)))}
            >
              {folded.size > 0 ? "Unfold all" : "Fold all"}
            </button>
          )}
        </span>
        <span className="tree-text">Was asked</span>
        <span className="tree-text">Returned</span>
        <span className="tree-number">Tokens</span>
        {hasDollars && <span className="tree-number dollars">Cost</span>}
        <span className="tree-number time">Time</span>
      </div>
      <div
        ref={tree}
        role="tree"
        aria-label="Who asked whom"
        aria-activedescendant={`${id}-${cursor}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {shown.map((node) => (
          <Row
            key={node.path}
            id={`${id}-${node.path}`}
            node={node}
            flags={codes.get(node.path)}
            isOpen={counts.has(node.path) ? !folded.has(node.path) : undefined}
            isCursor={node.path === cursor}
            hasDollars={hasDollars}
            onFold={fold}
            onOpen={open}
          />
        ))}
      </div>
    </div>
  );
}

interface RowProps {
  id: string;
  node: CallNode;
  flags: Set<string> | undefined;
  /** Undefined if it has no children. */
  isOpen: boolean | undefined;
  isCursor: boolean;
  hasDollars: boolean;
  onFold: (path: string, isFolded: boolean) => void;
  onOpen: (path: string) => void;
}

const Row = memo(function Row({
  id,
  node,
  flags,
  isOpen,
  isCursor,
  hasDollars,
  onFold,
  onOpen,
}: RowProps): ReactNode {
  const [name, size] = nodeName(node);
  const text = (text: string): ReactNode => (
    <span className={clsx("clip", !text && "muted")} title={text}>
      {text || UNKNOWN}
    </span>
  );
  return (
    <div
      id={id}
      className={clsx("tree-row", `is-${node.kind.is}`)}
      role="treeitem"
      aria-level={node.indent + 1}
      aria-expanded={isOpen}
      aria-selected={isCursor}
      onClick={() => onOpen(node.path)}
    >
      <span className="tree-name" style={{ "--depth": node.indent }}>
        <span
          className="tree-fold"
          onClick={(event) => {
            if (isOpen === undefined) return;
            event.stopPropagation();
            onFold(node.path, isOpen);
          }}
        >
          {isOpen !== undefined && (isOpen ? <ChevronDown /> : <ChevronRight />)}
        </span>
        <b>{name}</b> <span className="muted clip">{size}</span>
      </span>
      <span className="tree-text">{text(node.asked)}</span>
      <span className="tree-text">
        {text(node.returned)}
        <NodeTags node={node} flags={flags} />
      </span>
      <span className="tree-number" title={node.cost.tokens === null ? "Not logged" : undefined}>
        {tokens(node.cost.tokens, node.cost)}
      </span>
      {hasDollars && <span className="tree-number dollars">{cost(node.cost)}</span>}
      <span className="tree-number time">{duration(node.seconds)}</span>
    </div>
  );
});
