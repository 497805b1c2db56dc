/** Small marks that mean the same on every screen. */

import clsx from "clsx";
import { Check, CircleSlash, Contrast, Hourglass, Tag, TriangleAlert, Unplug, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Outcome, RunSummary } from "../bindings";
import { partialScore } from "./format";

interface VerdictProps {
  score: number | null;
  /** Fathom's own comparison, shown only where no score was logged. */
  matches?: boolean | null;
}

export function Verdict({ score, matches = null }: VerdictProps): ReactNode {
  if (score === null && matches === null) return <span className="tag">Not scored</span>;
  if (score === null) {
    return (
      <span
        className={clsx("tag suggested", matches ? "right" : "wrong")}
        title="No score was logged. This is Fathom's exact comparison with the expected answer."
      >
        {matches ? <Check /> : <X />}
        {matches ? "Matches expected" : "Differs from expected"}
      </span>
    );
  }
  if (score >= 1)
    return (
      <span className="tag right">
        <Check />
        Right
      </span>
    );
  if (score <= 0)
    return (
      <span className="tag wrong">
        <X />
        Wrong
      </span>
    );
  return (
    <span className="tag caution" title={`Partly right: scored ${score}`}>
      <Contrast />
      {partialScore(score)}
    </span>
  );
}

export const depthColour = (run: RunSummary): string => `var(--depth-${Math.min(run.depth ?? 0, 4)})`;

export function DepthDot({ run }: { run: RunSummary }): ReactNode {
  return <span className="depth-dot" style={{ background: depthColour(run) }} />;
}

export function RunTags({ run }: { run: RunSummary }): ReactNode {
  return (
    <>
      {run.parent && <span className="tag">Re-run</span>}
      {run.scripted && (
        <span className="tag" title="The replies came from a script, not a model">
          Scripted
        </span>
      )}
    </>
  );
}

export function LabelTag({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="tag label">
      <Tag />
      {children}
    </span>
  );
}

const OUTCOMES = {
  empty: { Icon: CircleSlash, meaning: "Nothing came of it" },
  error: { Icon: TriangleAlert, meaning: "Error" },
  starved: { Icon: Unplug, meaning: "A helper seems not to have been sent its data" },
  forced: { Icon: Hourglass, meaning: "Forced at the step limit" },
};

export function OutcomeIcon({ outcome }: { outcome: Outcome }): ReactNode {
  if (outcome === "ok") return null;
  const { Icon, meaning } = OUTCOMES[outcome];
  return (
    <span className={`outcome ${outcome}`} role="img" aria-label={meaning} title={meaning}>
      <Icon />
    </span>
  );
}
