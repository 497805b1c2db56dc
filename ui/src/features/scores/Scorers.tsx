import { Lock, Square, SquareCheck } from "lucide-react";
import type { FormEvent, ReactNode } from "react";
import type { DatasetScores, ScorerResult } from "../../api/bindings";
import { report } from "../../api/errors";
import { useActions } from "../../kit/actions";
import { percent } from "../../viewer/amounts";
import { counted, UNKNOWN, whole } from "../../viewer/format";
import { correct } from "../correct/correcting";

interface Props {
  scores: DatasetScores;
  shown: string[];
  onShow: (shown: string[]) => void;
}

export function Scorers({ scores, shown, onShow }: Props): ReactNode {
  const { dataset, runs, logged, unsure, in_figures, chosen, scorers } = scores;
  const choose = (scorer: string | null, counts = in_figures): void =>
    void correct({ query: "", amendment: { kind: "scorer", dataset, scorer, in_figures: counts } }).catch(
      report,
    );
  const toggle = (name: string): void =>
    onShow(shown.includes(name) ? shown.filter((other) => other !== name) : [...shown, name]);
  const tryPassMark = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    onShow([...new Set([...shown, `key-terms:${Number(new FormData(event.currentTarget).get("mark"))}`])]);
  };
  useActions([
    ...scorers.map(
      ({ name }) => name !== chosen && { title: `Score this dataset with ${name}`, run: () => choose(name) },
    ),
    chosen !== null && { title: "Let Fathom choose the scorer", run: () => choose(null) },
  ]);

  const row = ({ name, definition, mean, agreeing, in_use }: ScorerResult): ReactNode => {
    const isTicked = in_use > 0 || shown.includes(name);
    return (
      <tr key={name}>
        <th scope="row">
          <button
            className="row"
            role="checkbox"
            aria-checked={isTicked}
            aria-disabled={in_use > 0}
            title={in_use > 0 ? "A scorer in use is always compared" : "Compare this scorer"}
            onClick={() => in_use === 0 && toggle(name)}
          >
            {isTicked ? <SquareCheck /> : <Square />}
            {name}
          </button>
        </th>
        <td className="muted">{definition}</td>
        <td className="number">{percent(mean)}</td>
        <td className="number">{logged > 0 ? `${whole(agreeing)} of ${whole(logged)}` : UNKNOWN}</td>
        <td className="number">
          {in_use > 0 && (
            <span className="tag in-use">
              {name === chosen ? "Your choice" : in_use === runs ? "In use" : `In use for ${whole(in_use)}`}
            </span>
          )}
          {name !== chosen && in_use < runs && (
            <button className="link" aria-label={`Use ${name}`} onClick={() => choose(name)}>
              Use
            </button>
          )}
        </td>
      </tr>
    );
  };
  return (
    <section className="scorers">
      <p>
        <b>Logged scores are never altered.</b>{" "}
        <span className="muted">
          {in_figures
            ? "The figures use Fathom's own, with the logged figure beside them."
            : `Fathom's own counts only for runs that have none: ${whole(runs - logged)} of ${whole(runs)} here.`}
          {unsure > 0 &&
            ` It cannot be sure of ${counted(unsure, "answer")}, and gives no score there unless you choose a scorer.`}
        </span>
      </p>
      {logged > 0 && (
        <label className="row">
          <input type="checkbox" checked={in_figures} onChange={() => choose(chosen, !in_figures)} />
          Use {chosen ? `the ${chosen} scorer` : "Fathom's scores"} in the figures, in place of the logged
          scores
        </label>
      )}
      <table>
        <thead>
          <tr>
            <th>Compare</th>
            <th>Definition</th>
            <th className="number">Mean</th>
            <th className="number" title="Runs to which it gives the logged score">
              As logged
            </th>
            <th />
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">
              <span className="row">
                <Lock className="muted" /> Logged
              </span>
            </th>
            <td className="muted">
              {logged > 0
                ? `What the imported files say, for ${counted(logged, "run")}.`
                : "The imported files give no scores."}
            </td>
            <td className="number">{percent(scores.logged_mean)}</td>
            <td colSpan={2} />
          </tr>
          {scorers.map(row)}
        </tbody>
      </table>
      <div className="row small muted">
        <form className="row" onSubmit={tryPassMark}>
          <label className="row">
            Key terms with a pass mark of
            <input
              className="input"
              name="mark"
              type="number"
              required
              min={0.01}
              max={1}
              step={0.01}
              defaultValue={0.5}
            />
          </label>
          <button className="link">Add to the table</button>
        </form>
        {chosen === null ? (
          <span className="push">Fathom chose the scorer</span>
        ) : (
          <button className="link push" onClick={() => choose(null)}>
            Let Fathom choose the scorer
          </button>
        )}
      </div>
    </section>
  );
}
