/** Folding the tree of who asked whom, and wording its nodes. */

import type { CallNode, NodeCost } from "../../api/bindings";
import { cost, tokens } from "../amounts";
import { counted, joined } from "../format";
import { parentOf } from "../paths";

export interface TreeFlag {
  code: string;
  step: string | null;
}

/** A node with more children than this starts folded, unless it is the root. */
const MOST_OPEN_CHILDREN = 12;

/** The nearest of `paths` at or above `path`. The root's is empty. */
export function nearest(paths: { has: (path: string) => boolean }, path: string): string {
  while (path && !paths.has(path)) path = parentOf(path);
  return path;
}

/** How many children each node has, if it has any. */
export function childCounts(nodes: CallNode[]): Map<string, number> {
  const [counts, above] = [new Map<string, number>(), [] as string[]];
  for (const { path, indent } of nodes) {
    above[indent] = path;
    const parent = above[indent - 1];
    if (parent !== undefined) counts.set(parent, (counts.get(parent) ?? 0) + 1);
  }
  return counts;
}

export const foldedAtFirst = (counts: Map<string, number>): Set<string> =>
  new Set([...counts].flatMap(([path, count]) => (path && count > MOST_OPEN_CHILDREN ? path : [])));

export function unfolded(nodes: CallNode[], folded: Set<string>): CallNode[] {
  let hiddenBelow = Infinity;
  return nodes.filter(({ path, indent }) => {
    if (indent > hiddenBelow) return false;
    hiddenBelow = folded.has(path) ? indent : Infinity;
    return true;
  });
}

/** A flag stands at the nearest node shown, so that folding hides none. */
export function flagsByNode(shown: CallNode[], flags: TreeFlag[]): Map<string, Set<string>> {
  const [paths, codes] = [new Set(shown.map(({ path }) => path)), new Map<string, Set<string>>()];
  for (const { code, step } of flags) {
    const path = nearest(paths, step ?? "");
    codes.set(path, (codes.get(path) ?? new Set<string>()).add(code));
  }
  return codes;
}

export function nodeName({ path, kind }: CallNode): [name: string, size: string] {
  if (kind.is === "run") return [path ? `Run ${path}` : "Main model", counted(kind.steps, "step")];
  const { plain_calls: plain, nested_runs: nested } = kind;
  return [
    `Step ${path}`,
    joined(plain > 0 && counted(plain, "helper"), nested > 0 && counted(nested, "run")),
  ];
}

export const spent = (it: NodeCost): string =>
  joined(it.tokens !== null && `${tokens(it.tokens, it)} tokens`, it.dollars !== null && cost(it)) ||
  "cost not logged";
