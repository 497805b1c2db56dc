import { Flag } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Share } from "../../api/bindings";
import { whole } from "../../viewer/format";
import { runsRoute } from "../routes";
import { fractionOf, intervalOf, rateOf } from "./shares";

const TINT_PERCENT = { least: 7, most: 36 };

interface LabelProps {
  share: Share | null;
  /** Every run that has the code, in the share or not. */
  runs: number;
  query: string;
  /** It was reviewed, but only outside the random sample. */
  isUnsampled?: boolean;
}

export function LabelCell({ share, runs, query, isUnsampled }: LabelProps): ReactNode {
  if (!share && runs === 0)
    return <span className="count unreviewed">{isUnsampled ? "not sampled" : "not reviewed"}</span>;
  if (!share) {
    return (
      <Link className="count plain" to={runsRoute(query)}>
        <span>
          <b>{whole(runs)}</b> {runs === 1 ? "run" : "runs"}
        </span>
      </Link>
    );
  }
  // Most cells are empty, and their intervals would drown the rest.
  if (runs === 0) {
    return (
      <span className="count none" title={`95% interval: ${intervalOf(share)}`}>
        {fractionOf(share)}
      </span>
    );
  }
  const tint = TINT_PERCENT.least + share.rate * (TINT_PERCENT.most - TINT_PERCENT.least);
  return (
    <Link
      className="count"
      style={{ background: `color-mix(in srgb, var(--label) ${tint}%, transparent)` }}
      to={runsRoute(query)}
    >
      <span>
        <b>{rateOf(share)}</b> {fractionOf(share)}
      </span>
      <small>
        {intervalOf(share)}
        {runs > share.count && (
          <span className="unshared" title="Further runs with the code, which are in no share">
            {" "}
            +{whole(runs - share.count)}
          </span>
        )}
      </small>
    </Link>
  );
}

export function FlagCell({ count, of, query }: { count: number; of: number; query: string }): ReactNode {
  if (count === 0) return <span className="count none">0</span>;
  return (
    <Link className="count flagged" to={runsRoute(query)}>
      <span>
        <Flag /> <b>{whole(count)}</b> of {whole(of)}
      </span>
    </Link>
  );
}
