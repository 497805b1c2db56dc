import { type ReactNode, useContext, useMemo } from "react";
import type { CallNode } from "../../api/bindings";
import { counted, duration, joined } from "../format";
import { Passage } from "../text/Passage";
import { ReadingContext } from "../text/reading";
import { Turn } from "../Turn";
import { NodeTags } from "./NodeTags";
import { spent, type TreeFlag } from "./nodes";

/** What a nested run opens on: what it was asked, what it returned, what it cost, and the flags within it. */
export function NestedFacts({ node, flags }: { node: CallNode | undefined; flags: TreeFlag[] }): ReactNode {
  const reading = useContext(ReadingContext);
  // The same texts stand in the step that made the call, and a find goes there.
  const unfocused = useMemo(() => ({ ...reading, focus: null }), [reading]);
  if (node?.kind.is !== "run") return null;
  const { prompt, reply, steps, model } = node.kind;
  const codes = flags.flatMap(({ code, step }) => (step?.startsWith(`${node.path}.`) ? code : []));
  return (
    <ReadingContext value={unfocused}>
      <Turn by="Was asked">
        {prompt ? <Passage slice={prompt} syntax="prose" lines={4} /> : <p className="aside">Not logged</p>}
      </Turn>
      <Turn by="Returned">
        {reply ? (
          <Passage slice={reply} syntax="prose" lines={4} />
        ) : (
          <p className="aside">Nothing that the log holds</p>
        )}
      </Turn>
      <Turn by="Took">
        <p className="nested-cost">
          <span className="wrap">
            {joined(
              counted(steps, "step"),
              node.seconds !== null && duration(node.seconds),
              spent(node.cost),
              model,
            )}
          </span>
          <NodeTags node={node} flags={new Set(codes)} />
        </p>
      </Turn>
    </ReadingContext>
  );
}
