/** The long work that this page has started: at most one job of each kind, with what its progress has said so far. */

import { create } from "zustand";
import { commands } from "./bindings";
import type { Job } from "./call";
import { report } from "./errors";

export type Running<State> = State & { jobId: string; isCancelling: boolean };

const useJobs = create<Record<string, Running<unknown> | null>>(() => ({}));
const ownIds = new Set<string>();

export const isOwnJob = (id: string): boolean => ownIds.has(id);

/** `reduce` says what a report of progress changes in the job's state. */
export function jobKind<State extends object, Progress>(
  kind: string,
  reduce: (state: State, progress: Progress) => Partial<State> | null | undefined,
) {
  const of = (jobs: Record<string, unknown>) => (jobs[kind] ?? null) as Running<State> | null;
  const get = (): Running<State> | null => of(useJobs.getState());
  const set = (running: Running<State> | null): void => useJobs.setState({ [kind]: running });

  /** The job has a state for as long as `work` lasts, which passes `job` to one command. */
  async function run<T>(initial: State, work: (job: Job<Progress>) => Promise<T>): Promise<T> {
    const id = crypto.randomUUID();
    const onProgress = (progress: Progress): void => {
      const running = get();
      const change = running?.jobId === id && reduce(running, progress);
      if (change) set({ ...running, ...change });
    };
    ownIds.add(id);
    set({ ...initial, jobId: id, isCancelling: false });
    try {
      return await work({ id, onProgress });
    } finally {
      if (get()?.jobId === id) set(null);
    }
  }

  function cancel(): void {
    const running = get();
    if (!running) return;
    set({ ...running, isCancelling: true });
    commands.cancelJob(running.jobId).catch((error: unknown) => {
      report(error);
      const now = get();
      set(now && { ...now, isCancelling: false });
    });
  }

  function useJob(): Running<State> | null;
  function useJob<T>(select: (running: Running<State> | null) => T): T;
  function useJob(select = (running: Running<State> | null): unknown => running): unknown {
    return useJobs((jobs) => select(of(jobs)));
  }

  return { run, cancel, get, useJob };
}
