import clsx from "clsx";
import { Check, Contrast, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Cell } from "../../api/bindings";
import { percent } from "../../viewer/amounts";
import { conditionName, counted, joined, sampleName } from "../../viewer/format";
import { CauseTag, DepthDot, LabelTag, Verdict } from "../../viewer/tags";
import { runsRoute } from "../routes";
import { CHANGES } from "./changes";
import type { PairRow, PairSide } from "./pairs";
import { SideDot } from "./SideDot";

export function PairCells({ pair: { a, b, kind, basis } }: { pair: PairRow }): ReactNode {
  const { Icon, name } = CHANGES[kind];
  const run = (a ?? b)?.run;
  if (!run) return null;
  const ofBoth = (setting: "dataset" | "model"): string =>
    [...new Set([a?.run[setting], b?.run[setting]].filter(Boolean))].join(" → ");
  return (
    <>
      <div role="gridcell" className={`row change ${kind}`}>
        <Icon />
        {name}
      </div>
      <div role="gridcell">
        <div className="row">
          <h3 className="clip" title={run.question ?? undefined}>
            {sampleName(run)}
          </h3>
          {basis === "probable" && (
            <span className="tag suggested" title="The logs do not prove that both runs had the same context">
              Probable pair
            </span>
          )}
        </div>
        <div className="clip small muted">{joined(ofBoth("dataset"), ofBoth("model"))}</div>
      </div>
      <Side side={a} />
      <Side side={b} />
    </>
  );
}

function Side({ side }: { side: PairSide | null }): ReactNode {
  if (!side)
    return (
      <div role="gridcell" className="aside">
        No run to pair with
      </div>
    );
  const { run, cell, query, label, colour } = side;
  const facts =
    run.step_count === 0
      ? "no log"
      : joined(run.deepest_level !== null && `reached ${run.deepest_level}`, counted(run.step_count, "step"));
  const hasRepeats = cell && cell.runs > 1;
  return (
    <div role="gridcell" className="pair-side">
      {hasRepeats ? <Repeats cell={cell} query={query} /> : <Verdict run={run} />}
      <span className="clip mono" title={run.answer ?? undefined}>
        {run.answer || <span className="aside">No answer</span>}
      </span>
      <span className="row small">
        {colour === undefined ? <DepthDot run={run} /> : <SideDot colour={colour} />}
        <span className="clip">{label ?? conditionName(run)}</span>
      </span>
      <span className="row small muted">
        <span className="clip">
          {joined(
            hasRepeats && `${cell.runs} repeats`,
            hasRepeats && cell.score !== null && `mean ${percent(cell.score)}`,
            facts,
            label === undefined && run.experiment,
          )}
        </span>
        {run.cause && run.cause_basis ? (
          <CauseTag code={run.cause} basis={run.cause_basis} hasTitle hint="Its likeliest cause" />
        ) : (
          run.labels[0] && <LabelTag code={run.labels[0]} />
        )}
      </span>
    </div>
  );
}

const STANDINGS = {
  right: { tone: "right", Icon: Check },
  wrong: { tone: "wrong", Icon: X },
  tied: { tone: "caution", Icon: Contrast },
};

function Repeats({ cell, query }: { cell: Cell; query?: string }): ReactNode {
  const look = cell.standing === "unscored" ? null : STANDINGS[cell.standing];
  return (
    <Link
      className={clsx("tag repeats-tag", look?.tone, cell.has_own_score && "suggested")}
      to={runsRoute(query)}
      tabIndex={-1}
      title={`${cell.right} right of ${cell.scored} scored, in ${cell.runs} repeats. List them (R)`}
      onClick={(event) => event.stopPropagation()}
    >
      {look && <look.Icon />}
      {look ? `${cell.right}/${cell.scored} right` : "Not scored"}
    </Link>
  );
}
