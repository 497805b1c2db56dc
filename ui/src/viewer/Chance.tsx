import type { ReactNode } from "react";
import type { ScoredRuns } from "../api/bindings";
import { interval } from "./amounts";

/** The share of runs that were right, as a dot on a line from none to all, within its interval. */
export function Chance({ runs: { right, tries, interval: range } }: { runs: ScoredRuns }): ReactNode {
  if (!range) return <span className="chance muted">No scored run yet</span>;
  const at = (share: number | null): string => `${100 * (share ?? 0)}%`;
  return (
    <span className="chance" title={`${right} of ${tries} right. 95% interval: ${interval(range)}`}>
      <span className="chance-line" aria-hidden>
        <span className="chance-range" style={{ left: at(range.low), right: at(1 - (range.high ?? 1)) }} />
        <span className="chance-dot" style={{ left: at(right / tries) }} />
      </span>
      <span className="number">
        {right} of {tries}
      </span>
    </span>
  );
}
