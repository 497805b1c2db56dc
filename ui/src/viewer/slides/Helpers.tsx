import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Helper, HelperTree } from "../../api/bindings";
import { AttemptHead, coloured, SourceButton } from "./parts";
import { Words } from "./Words";

/** So many boxes fit across a slide. A wider tree is indented instead. */
const MOST_ABREAST = 8;

const breadth = ({ helpers }: Helper): number => helpers.reduce((sum, it) => sum + breadth(it), 0) || 1;

export function Helpers({ trees }: { trees: HelperTree[] }): ReactNode {
  const isSpread = trees.every(({ root }) => breadth(root) * trees.length <= MOST_ABREAST);
  return (
    <div className="slide-columns is-level slide-trees">
      {trees.map((tree, index) => (
        <section key={index} style={coloured(tree.attempt.colour)}>
          <AttemptHead attempt={tree.attempt} hasVerdict />
          <ul className={clsx("slide-tree", isSpread && "is-spread")}>
            <Branch helper={tree.root} />
          </ul>
          <Words className="slide-remark" of={tree} field="remark" name="Remark" />
        </section>
      ))}
    </div>
  );
}

function Branch({ helper }: { helper: Helper }): ReactNode {
  return (
    <li className={helper.presence} style={{ flexGrow: breadth(helper) }}>
      <div className="slide-card">
        <div className="slide-helper-name">
          {helper.presence === "troubled" && <TriangleAlert role="img" aria-label="In trouble" />}
          <Words of={helper} field="name" name="Name" />
        </div>
        <Words className="slide-caption" of={helper} field="detail" name="Detail" />
        <SourceButton source={helper.source} />
      </div>
      {helper.helpers.length > 0 && (
        <ul>
          {helper.helpers.map((child, index) => (
            <Branch key={index} helper={child} />
          ))}
        </ul>
      )}
    </li>
  );
}
