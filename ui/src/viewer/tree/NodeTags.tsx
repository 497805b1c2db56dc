import type { ReactNode } from "react";
import type { CallNode } from "../../api/bindings";
import { ENDINGS, whole } from "../format";
import { FlagTag } from "../tags";

/** What went wrong at a node, and the codes that it is flagged with. */
export function NodeTags({
  node: { kind },
  flags = [],
}: {
  node: CallNode;
  flags?: Iterable<string>;
}): ReactNode {
  return (
    <>
      {kind.is === "step" && kind.failed_calls > 0 && (
        <span className="tag wrong">{whole(kind.failed_calls)} failed</span>
      )}
      {kind.is === "run" && kind.ending !== "answered" && (
        <span className={kind.ending === "error" ? "tag wrong" : "tag caution"}>{ENDINGS[kind.ending]}</span>
      )}
      {kind.is === "run" && kind.outcome === "starved" && <span className="tag caution">No text sent</span>}
      {[...flags].map((code) => (
        <FlagTag key={code} code={code} />
      ))}
    </>
  );
}
