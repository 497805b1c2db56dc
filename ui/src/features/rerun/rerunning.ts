/** The one re-run that the window may have going. */

import { create } from "zustand";
import {
  commands,
  type RerunEvent,
  type RerunRequest,
  type RerunStatus,
  type RunSummary,
} from "../../api/bindings";
import type { Job } from "../../api/call";
import { sync } from "../../api/events";
import { jobKind } from "../../api/jobs";
import { refetchRun } from "../../api/queries";
import type { Subject } from "./draft";

interface Live {
  /** Empty until the run has begun. */
  id: string;
  /** Null for a new question. */
  original: RunSummary | null;
  activity: string;
  status: RerunStatus | null;
  /** Replies being written, by step; nested runs may write at once. */
  writing: Record<string, string>;
  warnings: string[];
}

export const useRerunning = create<{ asking: Subject | null }>(() => ({ asking: null }));

export const openRerun = (run: RunSummary, forkAt: number | null = null): void =>
  useRerunning.setState({ asking: { kind: "run", run, forkAt } });
export const openBisection = (run: RunSummary): void =>
  useRerunning.setState({ asking: { kind: "bisection", run } });
export const openSweep = (query: string): void => useRerunning.setState({ asking: { kind: "query", query } });
export const openNewQuestion = (): void => useRerunning.setState({ asking: { kind: "new_question" } });
export const closeRerun = (): void => useRerunning.setState({ asking: null });

export const rerunJob = jobKind<Live, RerunEvent>("rerun", ({ writing, warnings }, event) => {
  switch (event.kind) {
    case "started":
      return { id: event.live_id };
    case "activity":
      return { activity: event.text };
    case "status":
      return { status: event.status };
    case "writing":
      return { writing: { ...writing, [event.step]: event.text } };
    case "warning":
      return { warnings: [...warnings, event.text] };
    case "step_logged":
      return null;
  }
});

export const cancelRerun = rerunJob.cancel;

export const useLive = () => rerunJob.useJob((live) => (live?.id ? live : null));

/** The run stays live until `follow`, which is given the stored run to come, has ended. */
export function rerun(
  original: RunSummary | null,
  request: RerunRequest,
  onStart: (id: string) => void,
  follow: (stored: Promise<RunSummary>) => Promise<void>,
): Promise<void> {
  const starting = { id: "", original, activity: "Starting", status: null, writing: {}, warnings: [] };
  return rerunJob.run(starting, (job) => {
    const onProgress: Job<RerunEvent>["onProgress"] = (event) => {
      job.onProgress(event);
      const id = rerunJob.get()?.id ?? "";
      if (event.kind === "step_logged") void refetchRun(id);
      if (event.kind !== "started") return;
      closeRerun();
      onStart(id);
    };
    return follow(commands.rerun(request, { ...job, onProgress }).finally(sync));
  });
}
