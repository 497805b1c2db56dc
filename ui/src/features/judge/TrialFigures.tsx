import type { ReactNode } from "react";
import { Link } from "react-router";
import type { JudgeAccuracy, JudgeTrial } from "../../api/bindings";
import { counted } from "../../viewer/format";
import { FlagTag } from "../../viewer/tags";
import { Accuracy } from "../results/Detectors";
import { SuggestedFirst, SuggestedFirstHead } from "../results/JudgeResults";
import { runRoute } from "../routes";

const MOST_DISAGREEMENTS = 200;

export function TrialFigures({ trial }: { trial: JudgeTrial }): ReactNode {
  const { runs, overall, codes, disagreements, notes } = trial;
  const isSwayed = overall.after_suggestion > 0;
  return (
    <>
      {runs === 0 ? (
        <p className="callout">No reply could be read, so nothing was measured. Try a stronger model.</p>
      ) : (
        <table className="figures-table" aria-label="The judge against the reviews">
          <thead>
            <tr>
              <th>On {counted(runs, "reviewed run")}</th>
              <th className="share" title="Suggestions that the reviewers also made, with a 95% interval">
                Precision
              </th>
              <th className="share" title="The reviewers’ codes that it suggested, with a 95% interval">
                Recall
              </th>
              <th className="number" title="Agreement beyond chance: 1 is perfect, and 0 is none">
                Kappa
              </th>
              {isSwayed && <SuggestedFirstHead />}
            </tr>
          </thead>
          <tbody>
            {[...codes, overall].map((it) => (
              <Row key={it.code ?? ""} figures={it} isSwayed={isSwayed} />
            ))}
          </tbody>
        </table>
      )}
      {notes.length > 0 && <p className="small muted">{notes.join(" ")}</p>}
      {disagreements.length > 0 && (
        <details className="judge-disagreements">
          <summary>{counted(disagreements.length, "disagreement")}</summary>
          <ul>
            {disagreements.slice(0, MOST_DISAGREEMENTS).map(({ run, title, code, suggestion }) => (
              <li key={`${run} ${code}`} className="row small">
                <FlagTag code={code} hasTitle />
                <Link className="link clip" to={runRoute(run, suggestion?.span ?? suggestion?.step)}>
                  {title}
                </Link>
                <span className="muted push" title={suggestion?.reason}>
                  {suggestion ? "only the judge" : "only the reviewers"}
                </span>
              </li>
            ))}
          </ul>
          {disagreements.length > MOST_DISAGREEMENTS && (
            <p className="small muted">The first {MOST_DISAGREEMENTS} are shown.</p>
          )}
        </details>
      )}
    </>
  );
}

function Row({ figures, isSwayed }: { figures: JudgeAccuracy; isSwayed: boolean }): ReactNode {
  const { code, precision, recall, kappa } = figures;
  return (
    <tr data-code={code ?? "any"}>
      <th scope="row">{code ? <FlagTag code={code} hasTitle /> : <b>All codes</b>}</th>
      <Accuracy share={precision} otherwise="none suggested" />
      <Accuracy share={recall} otherwise="no labels" />
      <td className="number">
        {kappa?.toFixed(2).replace("-", "−") ?? <small className="muted">undefined</small>}
      </td>
      {isSwayed && <SuggestedFirst figures={figures} />}
    </tr>
  );
}
