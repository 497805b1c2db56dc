import type { ReactNode } from "react";
import type { RunSummary } from "../../api/bindings";
import { counted, duration, joined, runName } from "../../viewer/format";
import { DepthDot, RunTags, Verdict } from "../../viewer/tags";
import { runLink } from "./links";

export function RunList({ title, runs }: { title: string; runs: RunSummary[] }): ReactNode {
  return (
    <>
      <header className="page-head">
        <h1>{title}</h1>
      </header>
      <nav className="page-sheet" aria-label="Runs">
        {runs.map((run) => (
          <a key={run.id} className="page-run" href={runLink(run)}>
            <span className="row">
              <DepthDot run={run} />
              <h2 className="wrap">{runName(run)}</h2>
              <RunTags run={run} />
              <span className="push" />
              <Verdict run={run} />
            </span>
            {run.question && <span className="clip">{run.question}</span>}
            <span className="small muted clip">
              {joined(
                run.dataset,
                run.model,
                run.step_count === 0 ? "no log" : counted(run.step_count, "step"),
                run.seconds !== null && duration(run.seconds),
              )}
            </span>
          </a>
        ))}
      </nav>
    </>
  );
}
