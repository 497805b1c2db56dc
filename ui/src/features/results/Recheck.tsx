import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import type { LabelResults } from "../../api/bindings";
import { report } from "../../api/errors";
import { useActions } from "../../kit/actions";
import { counted, whole } from "../../viewer/format";
import { CodeName } from "../codebook/CodeName";
import { startQueue } from "../review/start";

const MOST_CODES = 6;

/** The runs that were reviewed before a code came, and the way to look at them again. */
export function Recheck({ results }: { results: LabelResults }): ReactNode {
  const navigate = useNavigate();
  // At random, so that a share is fair however far the user gets.
  const start = (code: string): void => {
    const query = `recheck:${code} ${results.query}`.trim();
    const blind = results.sample.some(({ plan }) => plan.blind);
    startQueue({ query, order: "random", size: null, seed: 1, blind }).then(navigate, report);
  };
  useActions([{ title: "Look at runs again, for later codes", keys: ["L"], run: () => start("any") }]);
  const codes = results.codes
    .filter(({ recheck }) => recheck > 0)
    .sort((a, b) => b.total.runs - a.total.runs);
  return (
    <section className="recheck" aria-label="Runs to look at again">
      <p>
        <b>{counted(results.recheck, "run")} to look at again</b>
        <span className="muted">A review says nothing of a code that came after it:</span>
      </p>
      <div className="recheck-codes">
        {codes.slice(0, MOST_CODES).map(({ code, recheck }) => (
          <button
            key={code.name}
            className="button"
            title={`Look again for ${code.title} alone`}
            onClick={() => start(code.name)}
          >
            <CodeName code={code} /> <span className="muted number">{whole(recheck)}</span>
          </button>
        ))}
        {codes.length > MOST_CODES && (
          <span className="small muted">and {codes.length - MOST_CODES} more</span>
        )}
      </div>
      <button className="button primary" onClick={() => start("any")}>
        Look again <kbd>L</kbd>
      </button>
    </section>
  );
}
