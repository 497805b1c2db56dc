import clsx from "clsx";
import type { ReactNode } from "react";
import type { RunCause, RunSummary, Span } from "../api/bindings";
import { isWrong } from "./format";
import { pathName } from "./paths";
import { CauseTag, suggestedBy } from "./tags";

interface Props {
  run: RunSummary;
  cause: RunCause | null;
  /** The evidence takes lines of its own, where there is no room beside the cause. */
  wraps?: boolean;
  onOpen?: (at: string | Span) => void;
  /** What can be done with a suggestion. */
  children?: ReactNode;
}

/** A wrong run's likeliest cause, with its step and its evidence. Any other run has no such line. */
export function CauseLine({ run, cause, wraps = false, onOpen, children }: Props): ReactNode {
  if (!isWrong(run)) return null;
  if (!cause) {
    return (
      <p className="cause-line muted">
        No cause found{run.step_count === 0 && ": no steps were logged, so only the answer could be checked"}.
      </p>
    );
  }
  const { title, basis, by, step, span } = cause;
  const sentence = cause.evidence ?? (cause.quote ? `“${cause.quote}”` : cause.definition);
  const at = span ?? step;
  const place = step ? `at ${pathName(step)}` : span && "in the answer";
  return (
    <div className={clsx("row cause-line", wraps && "wraps")} role="group" aria-label="Likeliest cause">
      <span className="muted">{basis === "label" ? "Cause" : "Likeliest cause"}</span>
      <CauseTag code={cause.code} title={title} basis={basis} hint={cause.definition} />
      {at && onOpen ? (
        <button className="link" title="Go to the evidence" onClick={() => onOpen(at)}>
          {place}
        </button>
      ) : (
        place && <span>{place}</span>
      )}
      <span className={clsx("cause-evidence", wraps ? "wrap" : "clip")} title={wraps ? undefined : sentence}>
        {sentence}
      </span>
      <span className="row small muted push">
        {basis === "label" ? `Confirmed${by && ` by ${by}`}` : suggestedBy(basis)}
        {basis !== "label" && children}
      </span>
    </div>
  );
}
