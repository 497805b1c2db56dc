import type { ReactNode } from "react";
import type { RunSummary } from "../../api/bindings";
import { Figure } from "./Figure";

/** What the root model was sent, step by step, with a line for each run. */
export function Growth({ runs, height }: { runs: RunSummary[]; height: number }): ReactNode {
  const query = `run:${runs.map((run) => run.id).join(",")}`;
  return (
    <div className="growth">
      <Figure kind="growth" query={query} height={height} />
      <Figure kind="history" query={query} height={height} />
    </div>
  );
}
