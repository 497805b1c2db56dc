import type { ReactNode } from "react";
import type { Test } from "../../api/bindings";
import { signedPoints } from "../../viewer/amounts";

const EXTENTS = [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1];

/** B minus A with its interval, on an axis that has zero in the middle. */
export function DifferencePlot({ test: { difference, interval } }: { test: Test }): ReactNode {
  const widest = Math.max(...[difference, interval?.low ?? 0, interval?.high ?? 0].map(Math.abs));
  const extent = EXTENTS.find((extent) => extent >= widest) ?? Math.ceil(widest);
  const at = (value: number): number => 50 + (50 * value) / extent;
  return (
    <figure className="difference">
      <figcaption>
        <b>{signedPoints(difference)} points</b>{" "}
        <span className="muted">
          {interval
            ? `95% interval ${signedPoints(interval.low)} to ${signedPoints(interval.high)}`
            : "too little variation for an interval"}
        </span>
      </figcaption>
      <div className="difference-track" aria-hidden>
        {interval && (
          <span
            className="difference-interval"
            style={{ left: `${at(interval.low)}%`, right: `${100 - at(interval.high)}%` }}
          />
        )}
        <span className="difference-point" style={{ left: `${at(difference)}%` }} />
      </div>
      <div className="difference-axis small muted" aria-hidden>
        <span>{signedPoints(-extent)}</span>
        <span>0</span>
        <span>{signedPoints(extent)}</span>
        <span>← A scores higher</span>
        <span />
        <span>B scores higher →</span>
      </div>
    </figure>
  );
}
