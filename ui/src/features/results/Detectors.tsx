import type { ReactNode } from "react";
import { Link } from "react-router";
import type { LabelResults, Share } from "../../api/bindings";
import { whole } from "../../viewer/format";
import { codebookRoute } from "../routes";
import { fractionOf, intervalOf, rateOf } from "./shares";

export function Detectors({ results }: { results: LabelResults }): ReactNode {
  const active = results.detectors.filter((it) => it.is_own || it.flagged > 0 || it.recall);
  const titleOf = (name: string): string =>
    results.codes.find(({ code }) => code.name === name)?.code.title ?? name;
  return (
    <section className="panel stack">
      <h2>Detectors against these labels</h2>
      <p className="small muted">
        {active.length === 0
          ? "No detector has flagged these runs, and there is no label for one to miss."
          : results.reviewed === 0
            ? "Review some runs, flagged and unflagged, to measure the detectors."
            : "Precision: flags on reviewed runs that have the label, so accept a true second flag too. Recall: labelled runs that have the flag."}
      </p>
      {active.length > 0 && (
        <table className="figures-table" aria-label="Detectors">
          <thead>
            <tr>
              <th>Detector</th>
              <th className="number" title="Reviewed or not, and rejected flags too">
                Flags raised
              </th>
              <th className="share">Precision</th>
              <th className="share">Recall</th>
            </tr>
          </thead>
          <tbody>
            {active.map(({ detector, code, is_own, flagged, precision, recall }) => (
              <tr key={detector}>
                <th scope="row">
                  <Link to={codebookRoute(code)}>
                    {titleOf(code)}{" "}
                    {(is_own || detector !== code) && <span className="muted">{detector}</span>}
                  </Link>
                </th>
                <td className="number">{whole(flagged)}</td>
                <Accuracy share={precision} otherwise={flagged > 0 ? "not reviewed" : "no flags"} />
                <Accuracy share={recall} otherwise={results.reviewed > 0 ? "no labels" : "not reviewed"} />
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

export function Accuracy({ share, otherwise }: { share: Share | null; otherwise: string }): ReactNode {
  return (
    <td className="share">
      {share ? (
        <>
          <b>{rateOf(share)}</b> <span>{fractionOf(share)}</span> <small>{intervalOf(share)}</small>
        </>
      ) : (
        <small>{otherwise}</small>
      )}
    </td>
  );
}
