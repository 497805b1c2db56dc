import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import type { ConditionRepeats } from "../../../api/bindings";
import { partialScore, whole } from "../../../viewer/format";
import { runsRoute } from "../../routes";
import { ConditionDot } from "../ConditionDot";
import { Square } from "../matrix/Square";

const SHOWN_AT_FIRST = 5;
const MOST_SQUARES = 8;

/** A condition's samples whose repeats differ most, and those that keep giving one wrong answer. */
export function Unsteady({ of: { condition, samples } }: { of: ConditionRepeats }): ReactNode {
  const [showsAll, showAll] = useState(false);
  const notable = samples.filter(({ repeats }) => (repeats.score.sd ?? 0) > 0 || repeats.agrees_on_wrong);
  return (
    <div className="unsteady">
      <h3 className="row">
        <ConditionDot colour={condition.colour} />
        <span className="wrap">{condition.title}</span>
      </h3>
      {notable.length === 0 && <p className="muted">Every repeat of a sample scored the same.</p>}
      {(showsAll ? notable : notable.slice(0, SHOWN_AT_FIRST)).map(({ sample, query, scores, repeats }) => (
        <Link key={query} className="row" to={runsRoute(query)}>
          <span className="clip grow" title={sample ?? undefined}>
            {sample === null ? "Sample without an id" : `Sample ${sample}`}
          </span>
          {repeats.agrees_on_wrong && <span className="tag caution">Agree, wrong</span>}
          {scores.length > MOST_SQUARES ? (
            <span className="muted number">
              {whole(repeats.right)} of {whole(scores.length)} right
            </span>
          ) : (
            <span className="attempts" role="img" aria-label={`Scores: ${scores.join(", ")}`}>
              {scores.map((score, index) =>
                score > 0 && score < 1 ? (
                  <Square key={index} tone="partial" text={partialScore(score).replace("0.", ".")} />
                ) : (
                  <Square key={index} tone={score >= 1 ? "right" : "wrong"} />
                ),
              )}
            </span>
          )}
        </Link>
      ))}
      {notable.length > SHOWN_AT_FIRST && (
        <button className="link small" onClick={() => showAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show ${notable.length - SHOWN_AT_FIRST} more`}
        </button>
      )}
    </div>
  );
}
