import { CircleHelp, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import type { JudgedRun, JudgeSuggestion } from "../../api/bindings";
import { whole } from "../../viewer/format";
import { FlagTag } from "../../viewer/tags";
import { runRoute } from "../routes";

const PAGE = 30;

/** The runs of which the judge had something to say, and those that failed. */
export function Verdicts({ runs }: { runs: JudgedRun[] }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const told = runs.filter(({ error, suggestions }) => error !== null || suggestions.length > 0);
  if (told.length === 0) return null;
  return (
    <>
      <ul className="judge-verdicts" aria-label="Verdicts">
        {told.slice(0, shown).map(({ run, title, shortened, error, suggestions }) => (
          <li key={run} className="stack">
            <div className="row">
              <Link className="link clip" to={runRoute(run)}>
                {title}
              </Link>
              {shortened && <span className="small muted push">shortened to fit the window</span>}
            </div>
            {error && (
              <p className="small judge-error">
                <TriangleAlert /> <span className="wrap">{error}</span>
              </p>
            )}
            {suggestions.map((suggestion) => (
              <Suggestion key={suggestion.code} run={run} suggestion={suggestion} />
            ))}
          </li>
        ))}
      </ul>
      {told.length > shown && (
        <button className="link judge-more" onClick={() => setShown(shown + PAGE)}>
          Show more ({whole(told.length - shown)} left)
        </button>
      )}
    </>
  );
}

function Suggestion({ run, suggestion }: { run: string; suggestion: JudgeSuggestion }): ReactNode {
  const { code, step, quote, span, reason, verified, problem } = suggestion;
  return verified ? (
    <div className="judge-suggestion">
      <FlagTag code={code} hasTitle />
      <div className="stack">
        <Link
          className="quote"
          title="Go to the evidence"
          to={runRoute(run, span ?? step)}
          state={{ flag: code }}
        >
          {quote}
        </Link>
        {reason && <p className="small muted wrap">{reason}</p>}
      </div>
    </div>
  ) : (
    <div className="judge-suggestion unverified">
      <span className="tag caution">
        <CircleHelp /> Unverified
      </span>
      <div className="stack">
        {quote && <blockquote className="quote">{quote}</blockquote>}
        <p className="small muted wrap">
          {code && `${code}: `}
          {problem} No flag was raised.
        </p>
      </div>
    </div>
  );
}
