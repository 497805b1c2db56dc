/** Fathom's own score of one run, beside the logged one. */

import { useQuery } from "@tanstack/react-query";
import { Scale } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { RunSummary, ScoreBasis } from "../../api/bindings";
import { ScoreTag } from "../../viewer/tags";
import { runCount } from "../compare/queries";
import { datasetScoresRoute } from "./queries";

const COUNTING: Record<ScoreBasis, string> = {
  logged: "The logged score",
  fathom: "Fathom's score",
  field: "The field that you chose",
  verdict: "The reviewer's verdict",
};

/** The study decides what counts as differing, as a table may round its scores. */
function useIsDisputed(run: RunSummary): boolean {
  const mayDiffer = run.own_score !== null && run.logged_score !== null && run.own_score !== run.logged_score;
  return !!useQuery({ ...runCount(`run:${run.id} is:disputed`), enabled: mayDiffer }).data && mayDiffer;
}

function BothScores({ run }: { run: RunSummary }): ReactNode {
  return (
    <dl className="settings both-scores">
      {run.score_field && run.score_basis !== "verdict" && (
        <>
          <dt className="muted">Chosen</dt>
          <dd className="wrap">
            <ScoreTag score={run.score} /> {run.score_field}
          </dd>
        </>
      )}
      <dt className="muted">Logged</dt>
      <dd>
        <ScoreTag score={run.logged_score} />
      </dd>
      <dt className="muted">Fathom's</dt>
      <dd>
        <ScoreTag score={run.own_score} isOurs />{" "}
        <Link
          className="link"
          title="See how each scorer does on this dataset"
          to={datasetScoresRoute("", run.dataset)}
        >
          {run.scorer}
        </Link>
      </dd>
    </dl>
  );
}

/** Shown on every tab of the inspector. */
export function Dispute({ run }: { run: RunSummary }): ReactNode {
  if (!useIsDisputed(run)) return null;
  return (
    <section className="stack dispute">
      <h2 className="row">
        <Scale /> The scores differ
      </h2>
      <BothScores run={run} />
      <p className="small muted">
        {COUNTING[run.score_basis ?? (run.score_field ? "field" : "logged")]} is the one that counts.
      </p>
    </section>
  );
}

export function OwnScore({ run }: { run: RunSummary }): ReactNode {
  if (useIsDisputed(run) || run.own_score === null) return null;
  return (
    <section className="stack">
      <h2>Score</h2>
      <BothScores run={run} />
    </section>
  );
}
