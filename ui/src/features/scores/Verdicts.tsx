/** Letting the scores that are marked as wrong count as their opposites. */

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { report } from "../../api/errors";
import { read } from "../../api/queries";
import { counted } from "../../viewer/format";
import { runCount } from "../compare/queries";
import { correct, setUndone } from "../correct/correcting";
import { runsRoute } from "../routes";

const MARKED = "is:misscored";

export function Verdicts(): ReactNode {
  const { data: marked = 0 } = useQuery(runCount(MARKED));
  const { data: corrections = [] } = useQuery(read("corrections"));
  const chosen = corrections.find(({ amendment }) => amendment.kind === "verdicts");
  if (marked === 0 && !chosen) return null;
  const toggle = (): void =>
    chosen
      ? setUndone(chosen.id, true)
      : void correct({ query: "", amendment: { kind: "verdicts" } }).catch(report);
  return (
    <section className="score-fields" aria-label="Your verdicts">
      <div className="row">
        <label className="row">
          <input type="checkbox" checked={!!chosen} onChange={toggle} />
          <b>Use your verdicts in the figures</b>
        </label>
        <span className="muted">A score that is marked as wrong counts as its opposite.</span>
        <Link className="link push" to={runsRoute(MARKED)}>
          {counted(marked, "run")} marked
        </Link>
      </div>
    </section>
  );
}
