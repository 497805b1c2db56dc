import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Link, useLocation, useNavigate } from "react-router";
import type { Candidate } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { Loading, Problem } from "../../kit/Notice";
import { counted, sentenceCase, whole } from "../../viewer/format";
import { undo } from "../label/edits";
import { runRoute } from "../routes";
import { CandidateName, Excerpt } from "./Candidate";
import { candidatesQuery, sayNo, sayYes, skip, unskipAll, useSkipped } from "./verdicts";

interface Props {
  /** Its name. */
  code: string;
  /** The runs to look among. */
  query?: string;
  /** Nothing else on the screen takes keys, so its own act wherever the focus is. */
  isAlone?: boolean;
}

const routeOf = ({ summary, excerpt }: Candidate): string =>
  runRoute(summary.id, excerpt?.span ?? excerpt?.step);

function tally(recent: boolean[]): string {
  if (recent.length < 2) return "";
  const yes = recent.filter(Boolean).length;
  return `${yes || "None"} of the last ${recent.length} ${yes === 1 ? "was" : "were"} yes. `;
}

export function FindTheRest({ code, query = "", isAlone = false }: Props): ReactNode {
  const [navigate, { pathname, search }, heading] = [useNavigate(), useLocation(), useId()];
  const panel = useRef<HTMLElement>(null);
  const [hasFocus, setFocus] = useState(false);
  const skipped = useSkipped(code);
  const { data: found, error } = useQuery(candidatesQuery(code, query, skipped));
  const [first, ...next] = found?.runs ?? [];
  const state = { back: pathname + search };
  useEffect(() => void panel.current?.focus(), []);

  // A button may go with its run, and the keys must go on working.
  const acting = (act: () => void) => (): void => {
    panel.current?.focus({ preventScroll: true });
    act();
  };
  const verdicts = found &&
    first && {
      yes: acting(() => sayYes(found.code, first.summary)),
      no: acting(() => sayNo(found.code, first.summary)),
      skip: acting(() => skip(code, query, first.summary)),
    };
  const offered = [
    verdicts && { title: "Yes, this run has the code", keys: ["Y"], run: verdicts.yes },
    verdicts && { title: "No, this run does not have the code", keys: ["N"], run: verdicts.no },
    verdicts && { title: "Skip this run", keys: ["S"], run: verdicts.skip },
    first && { keys: ["Enter"], run: () => navigate(routeOf(first), { state }) },
    { title: "Undo", keys: ["Z", "Mod Z"], run: undo },
  ];
  useActions(hasFocus || isAlone ? offered : []);

  return (
    <section
      ref={panel}
      className="panel find-rest"
      tabIndex={-1}
      aria-labelledby={heading}
      onFocus={() => setFocus(true)}
      onBlur={({ currentTarget, relatedTarget }) => setFocus(currentTarget.contains(relatedTarget))}
    >
      <h2 id={heading} className="wrap">
        Find the rest{found && ` of “${found.code.title}”`}
      </h2>
      {error ? <Problem error={error} /> : !found && <Loading />}
      {found?.yes === 0 && (
        <p className="muted">No run has this code yet. Label one, and Fathom looks for others like it.</p>
      )}
      {!!found?.yes && (
        <p className="muted">
          {first
            ? `Likeliest first, from ${whole(found.yes)} yes and ${whole(found.no)} no. Each verdict sorts the list again.`
            : `No run is left to judge. There are ${whole(found.yes)} yes and ${whole(found.no)} no.`}
        </p>
      )}
      {first && verdicts && (
        <div className="candidate open">
          <div className="stack" aria-live="polite" aria-atomic>
            <CandidateName candidate={first} />
            {first.excerpt && <Excerpt excerpt={first.excerpt} />}
            <p className="why">{first.why}</p>
          </div>
          <div className="row verdicts">
            <button className="button primary" onClick={verdicts.yes}>
              Yes <kbd>Y</kbd>
            </button>
            <button className="button" onClick={verdicts.no}>
              No <kbd>N</kbd>
            </button>
            <button className="quiet" onClick={verdicts.skip}>
              Skip <kbd>S</kbd>
            </button>
            <Link
              className="link push"
              to={routeOf(first)}
              state={state}
              title="Enter opens it, and Esc comes back"
            >
              Open the run
            </Link>
          </div>
        </div>
      )}
      {next.length > 0 && (
        <ol className="stack" aria-label="Next">
          {next.map((candidate) => (
            <li key={candidate.summary.id}>
              <Link className="candidate" to={routeOf(candidate)} state={state}>
                <CandidateName candidate={candidate} />
                <span className="small muted wrap">
                  {sentenceCase(candidate.reasons.slice(0, 2).join("; ")) || candidate.why}
                </span>
              </Link>
            </li>
          ))}
        </ol>
      )}
      {!!found?.yes && (
        <>
          <p className="muted">
            {tally(found.recent)}Runs found this way are no random sample, so shares leave them out.
          </p>
          <div className="row small muted">
            <span className="grow">{first && `${counted(found.total, "run")} left`}</span>
            {skipped.length > 0 && (
              <button className="quiet link" onClick={acting(() => unskipAll(code, query))}>
                Bring back {whole(skipped.length)} skipped
              </button>
            )}
            <button className="quiet" onClick={acting(undo)}>
              Undo <kbd>Z</kbd>
            </button>
          </div>
        </>
      )}
    </section>
  );
}
