/** The search for a run's decisive step, above its outline. */

import { useQuery } from "@tanstack/react-query";
import { GitFork } from "lucide-react";
import type { ReactNode } from "react";
import type { RunReview, RunView, Sweep } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { counted } from "../../viewer/format";
import { openBisection } from "./rerunning";
import { PinButton } from "./Results";
import { showSweeps } from "./sweeping";
import { useLastForkStep } from "./useLastForkStep";

/** The latest of this run. */
export function useBisection({ summary }: RunView, isBlind: boolean): Sweep | undefined {
  const { data: sweeps } = useQuery(read("sweeps"));
  return isBlind ? undefined : sweeps?.find(({ bisection }) => bisection?.run === summary.id);
}

interface Props {
  view: RunView;
  review: RunReview;
  isBlind: boolean;
}

export function Bisecting({ view, review, isBlind }: Props): ReactNode {
  const [run, sweep] = [view.summary, useBisection(view, isBlind)];
  const isOffered = useLastForkStep(view, isBlind) > 1 && run.score !== null && run.score < 1;
  useActions([isOffered && { title: "Find the decisive step…", run: () => openBisection(run) }]);
  if (!sweep?.bisection) {
    return (
      isOffered && (
        <button className="quiet bisect-offer" onClick={() => openBisection(run)}>
          <GitFork /> Find the decisive step
        </button>
      )
    );
  }
  const { sentence, caveats, decisive_step } = sweep.bisection;
  const isPinned = review.marks.some(
    ({ remark }) => remark.kind === "decisive_step" && remark.step === decisive_step && remark.tested,
  );
  return (
    <section className="bisect-result stack" aria-label="Forks from each step">
      <p>
        {sweep.running ? `Forking: ${sweep.done} of ${counted(sweep.total, "fork")} are done.` : sentence}
      </p>
      {caveats.length > 0 && <p>{caveats.join(" ")}</p>}
      <p className="muted">Under each step: how many forks from it ended right, with the 95% interval.</p>
      <div className="row">
        {!sweep.running && !isPinned && <PinButton sweep={sweep} />}
        <button className="link" onClick={() => showSweeps(true)}>
          Show the forks
        </button>
      </div>
    </section>
  );
}
