import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import type { DatasetScores, Disagreement } from "../../api/bindings";
import { HeldList } from "../../kit/HeldList";
import { ListHead } from "../../kit/ListHead";
import { Notice } from "../../kit/Notice";
import { conditionName, counted, joined, sampleName, UNKNOWN } from "../../viewer/format";
import { DepthDot, ScoreTag } from "../../viewer/tags";
import { runRoute } from "../routes";

export function Disagreements({
  scores: { dataset, scorers, logged, disagreements, disagreement_count: count },
}: {
  scores: DatasetScores;
}): ReactNode {
  const navigate = useNavigate();
  const columns = scorers.flatMap(({ name, is_shown }, at) => (is_shown ? { name, at } : []));
  if (count === 0) {
    return (
      <Notice
        title={
          logged === 0 && columns.length < 2
            ? "No second score to compare with"
            : "These scores agree on every run"
        }
      >
        <p>Tick another scorer to see where it would differ.</p>
      </Notice>
    );
  }
  const cells = ({ run, scores, extracted }: Disagreement): ReactNode => (
    <>
      <div role="gridcell">
        <h3 className="clip">{sampleName(run)}</h3>
        <div className="row small muted">
          <DepthDot run={run} />
          <span className="clip">{joined(conditionName(run), run.model)}</span>
        </div>
      </div>
      <div role="gridcell">
        <div className="clip mono" title={run.answer ?? undefined}>
          {run.answer || <span className="aside">An empty answer</span>}
        </div>
        <div className="clip small muted" title={run.expected ?? undefined}>
          Expected <code>{run.expected}</code>
        </div>
      </div>
      <div role="gridcell">{run.logged_score !== null ? <ScoreTag score={run.logged_score} /> : UNKNOWN}</div>
      {columns.map(({ name, at }) => (
        <div key={name} role="gridcell">
          <ScoreTag score={scores[at] ?? null} isOurs />
          {extracted[at] && (
            <div className="clip small muted" title={`It read the answer as: ${extracted[at]}`}>
              {extracted[at]}
            </div>
          )}
        </div>
      ))}
    </>
  );
  return (
    <div className="screen" style={{ "--score-columns": columns.length + 1 }}>
      <h2 className="list-intro">
        The scores disagree on {counted(count, "run")}
        {count > disagreements.length && (
          <span className="muted">; the first {disagreements.length} are listed</span>
        )}
      </h2>
      <HeldList
        label="Runs on which the scores disagree"
        identity={`disagreements ${dataset}`}
        items={disagreements}
        rowHeight={52}
        rowClass="disagreement-row"
        header={
          <ListHead
            rowClass="disagreement-row"
            names={["Run", "Answer", "Logged", ...columns.map(({ name }) => name)]}
          />
        }
        cells={cells}
        onOpen={({ run }) => navigate(runRoute(run.id))}
      />
    </div>
  );
}
