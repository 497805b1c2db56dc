import clsx from "clsx";
import { memo, type ReactNode, useState } from "react";
import type { ConditionView, MatrixCell } from "../../../api/bindings";
import { Tip } from "../../../kit/Tip";
import { sentenceCase } from "../../../viewer/format";
import { destinationOf, textOf, toneOf, verdictOf } from "./cell";
import { Square } from "./Square";

interface Props {
  id: string;
  row: number;
  column: number;
  sample: string | null;
  condition: ConditionView;
  cell: MatrixCell | null;
  isCursor: boolean;
  /** The keys brought the cursor here. */
  isAnnounced: boolean;
  left: number;
  onOpen: (row: number, column: number) => void;
}

export const GridCell = memo(function GridCell(props: Props): ReactNode {
  const { id, row, column, sample, condition, cell, isCursor, isAnnounced, left, onOpen } = props;
  const [isPointed, setPointed] = useState(false);
  const name = sample === null ? "Sample without an id" : `Sample ${sample}`;
  const own = cell?.has_own_score ? " (Fathom's score)" : "";
  const verdict = `${condition.label}: ${cell ? verdictOf(cell) + own : "not run"}`;
  const baseline =
    cell?.baseline && `${condition.change?.baseline_label ?? "Baseline"}: ${verdictOf(cell.baseline)}`;
  const shift = cell?.change && cell.change !== "same" ? cell.change : cell?.is_changed && "changed";
  return (
    <div
      id={id}
      className={clsx("matrix-cell", cell?.is_highlighted && "highlighted", cell && "opens")}
      style={{ left }}
      role="gridcell"
      aria-colindex={column + 2}
      aria-selected={isCursor}
      aria-label={[name, verdict, baseline].filter(Boolean).join(". ")}
      onMouseEnter={() => setPointed(true)}
      onMouseLeave={() => setPointed(false)}
      onClick={() => onOpen(row, column)}
    >
      {cell ? (
        <Square
          tone={toneOf(cell)}
          text={textOf(cell)}
          isChanged={cell.is_changed}
          isOurs={cell.has_own_score}
        />
      ) : (
        <Square tone="absent" />
      )}
      {(isPointed || isAnnounced) && (
        <Tip>
          <b>{shift ? `${name} · ${sentenceCase(shift)}` : name}</b>
          {baseline && <div>{baseline}</div>}
          <div>{verdict}</div>
          {cell && <div className="muted">Opens {destinationOf(cell).name}</div>}
        </Tip>
      )}
    </div>
  );
});
