import type { ReactNode } from "react";
import type { JudgeAccuracy, LabelResults } from "../../api/bindings";
import { whole } from "../../viewer/format";
import { FlagTag } from "../../viewer/tags";
import { Accuracy } from "./Detectors";

export function JudgeResults({ results: { judges } }: { results: LabelResults }): ReactNode {
  if (judges.length === 0) return null;
  return (
    <section className="panel stack">
      <h2>Judges against these labels</h2>
      <p className="small muted">
        On the runs that both a model and a reviewer read for a code.
        {judges.some((it) => it.after_suggestion > 0) &&
          " Labels that were given only after the model suggested them flatter it."}
      </p>
      <table className="figures-table" aria-label="Judges">
        <thead>
          <tr>
            <th>Model and code</th>
            <th className="number">Reviewed</th>
            <th className="share">Precision</th>
            <th className="share">Recall</th>
            <SuggestedFirstHead />
          </tr>
        </thead>
        <tbody>
          {judges.map((it) => (
            <tr key={`${it.model} ${it.code}`}>
              <th scope="row">
                {it.model} <FlagTag code={it.code} hasTitle />
              </th>
              <td className="number">{whole(it.runs)}</td>
              <Accuracy
                share={it.precision}
                otherwise={it.false_negatives > 0 ? "none suggested" : "not reviewed"}
              />
              <Accuracy
                share={it.recall}
                otherwise={
                  it.runs === 0
                    ? "not reviewed"
                    : it.true_positives + it.false_negatives > 0
                      ? "not known"
                      : "no labels"
                }
              />
              <SuggestedFirst figures={it} />
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function SuggestedFirstHead(): ReactNode {
  return (
    <th
      className="number"
      title="Of the labels that it matched, those given only after it had suggested them"
    >
      Suggested first
    </th>
  );
}

export function SuggestedFirst({
  figures,
}: {
  figures: Pick<JudgeAccuracy, "after_suggestion" | "true_positives">;
}): ReactNode {
  const { after_suggestion, true_positives } = figures;
  return (
    <td className="number">
      {true_positives > 0 && `${whole(after_suggestion)} of ${whole(true_positives)}`}
    </td>
  );
}
