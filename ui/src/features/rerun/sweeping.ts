/** The one sweep that the window may be working through. */

import { toast } from "sonner";
import { create } from "zustand";
import {
  commands,
  type RerunStatus,
  type Sweep,
  type SweepEvent,
  type SweepPlan,
  type SweepTotals,
} from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { jobKind } from "../../api/jobs";
import { counted } from "../../viewer/format";

export interface Working {
  sweep: Sweep;
  /** The sample and condition of the run under way. */
  next: string;
  status: RerunStatus | null;
}

export const sweepJob = jobKind<Working, SweepEvent>("sweep", (_, event) => {
  if (event.kind === "progress") return { sweep: event.sweep, next: event.next, status: null };
  return event.event.kind === "status" ? { status: event.event.status } : null;
});

export const useSweeping = create(() => ({ showsList: false }));

export const showSweeps = (showsList: boolean): void => useSweeping.setState({ showsList });

export const pauseSweep = sweepJob.cancel;

export function resumeSweep(sweep: Sweep, key: string | null, totals: SweepTotals): void {
  sweepJob
    .run({ sweep, next: "Starting", status: null }, (job) =>
      commands.runSweep(sweep.number, key, totals, job).finally(sync),
    )
    .then((ended) => useSweeping.getState().showsList || announce(ended), report);
}

function announce({ number, done, total, waiting, effects, bisection }: Sweep): void {
  toast(
    `Sweep ${number} ${waiting > 0 ? "paused" : "ended"}, with ${done} of ${counted(total, "run")} done`,
    {
      description: (bisection ?? effects[0])?.sentence,
      duration: 20_000,
      action: { label: "Show", onClick: () => showSweeps(true) },
    },
  );
}

export async function startSweep(plan: SweepPlan, key: string | null): Promise<void> {
  resumeSweep(await commands.createSweep(plan), key, { dollars: null, tokens: null });
  showSweeps(true);
}
