/** The one sweep that the window may be working through. */

import { queryOptions } from "@tanstack/react-query";
import { Channel } from "@tauri-apps/api/core";
import { toast } from "sonner";
import { create } from "zustand";
import { refresh, report } from "../../api/backend";
import {
  commands,
  type RerunStatus,
  type Sweep,
  type SweepEvent,
  type SweepPlan,
  type SweepTotals,
} from "../../api/bindings";
import { counted } from "../../viewer/format";

export interface Working {
  sweep: Sweep;
  /** The sample and condition of the run under way. */
  next: string;
  status: RerunStatus | null;
}

export const useSweeping = create<{ working: Working | null; showsList: boolean }>(() => ({
  working: null,
  showsList: false,
}));

export const sweepsQuery = queryOptions({ queryKey: ["sweeps"], queryFn: () => commands.sweeps() });

export const showSweeps = (showsList: boolean): void => useSweeping.setState({ showsList });

export const pauseSweep = (): void => void commands.pauseSweep();

export function resumeSweep(sweep: Sweep, key: string | null, totals: SweepTotals): void {
  let isOver = false;
  const update = (change: Partial<Working>): void =>
    useSweeping.setState(({ working }) => ({
      working: working?.sweep.number === sweep.number ? { ...working, ...change } : working,
    }));
  const events = new Channel<SweepEvent>((event) => {
    if (isOver) return;
    if (event.kind === "progress") update({ sweep: event.sweep, next: event.next, status: null });
    else if (event.event.kind === "status") update({ status: event.event.status });
  });
  useSweeping.setState({ working: { sweep, next: "Starting", status: null } });
  void commands
    .runSweep(sweep.number, key, totals, events)
    .then((ended) => useSweeping.getState().showsList || announce(ended), report)
    .finally(() => {
      isOver = true;
      if (useSweeping.getState().working?.sweep.number === sweep.number)
        useSweeping.setState({ working: null });
      void refresh();
    });
}

function announce({ number, done, total, waiting }: Sweep): void {
  toast(
    `Sweep ${number} ${waiting > 0 ? "paused" : "ended"}, with ${done} of ${counted(total, "run")} done`,
    {
      duration: 20_000,
      action: { label: "Show", onClick: () => showSweeps(true) },
    },
  );
}

export async function startSweep(plan: SweepPlan, key: string | null): Promise<void> {
  resumeSweep(await commands.createSweep(plan), key, { dollars: null, tokens: null });
  showSweeps(true);
}
