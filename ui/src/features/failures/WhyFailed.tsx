import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { create } from "zustand";
import type { Failures } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { read, refetchFailed } from "../../api/queries";
import { counted, joined, whole } from "../../viewer/format";
import { SaveMenu } from "../figures/SaveMenu";
import { FailureTable } from "./FailureTable";

/** By its title, and outside the screen, so that the choice outlasts a visit to a queue. */
const useSplit = create<string | null>(() => null);

/** Wrong runs by their likeliest cause and their condition, and what else is flagged. */
export function WhyFailed({ query }: { query: string }): ReactNode {
  const { data: failures, error } = useQuery(read("failures", query));
  return (
    <section className="panel why-failed" aria-label="Why runs failed">
      {failures && <Causes query={query} failures={failures} />}
      {error && (
        <p className="muted" role="alert">
          The causes could not be worked out. {messageOf(error)}{" "}
          <button className="link" onClick={refetchFailed}>
            Try again
          </button>
        </p>
      )}
    </section>
  );
}

function Causes({ query, failures }: { query: string; failures: Failures }): ReactNode {
  const { wrong, scored, also_seen: others, splits } = failures;
  const chosen = useSplit();
  const split = Math.max(
    0,
    splits.findIndex(({ title }) => title === chosen),
  );
  const title = wrong > 0 ? `Why ${counted(wrong, "run")} failed` : "Why runs failed";
  const hasRows = wrong + others.length > 0;
  return (
    <>
      <div className="row why-head">
        <h2 className="grow">{title}</h2>
        <span className="small muted why-basis">
          {joined(
            failures.partly_right > 0 && `${whole(failures.partly_right)} partly right`,
            failures.basis,
          )}
        </span>
        {hasRows && splits.length > 1 && (
          <select
            className="input"
            aria-label="Divide the counts"
            value={splits[split]?.title}
            onChange={({ target }) => useSplit.setState(target.value)}
          >
            {splits.map(({ title }) => (
              <option key={title} value={title}>
                By {title.toLowerCase()}
              </option>
            ))}
          </select>
        )}
        {wrong > 0 && <SaveMenu kind="failures" query={query} title={title} />}
      </div>
      {wrong === 0 && (
        <p className="muted">
          {scored === 0
            ? "No run has a score, so none is known to have failed."
            : `No run is scored wrong, of ${whole(scored)} with a score.`}
        </p>
      )}
      {hasRows && <FailureTable failures={failures} split={split} />}
    </>
  );
}
