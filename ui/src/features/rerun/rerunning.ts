/** The one re-run that the window may have going. */

import { Channel } from "@tauri-apps/api/core";
import { create } from "zustand";
import { cache, refresh } from "../../api/backend";
import {
  commands,
  type RerunEvent,
  type RerunRequest,
  type RerunStatus,
  type RunSummary,
} from "../../api/bindings";
import type { Subject } from "./draft";

export interface Live {
  id: string;
  /** Null for a new question. */
  original: RunSummary | null;
  activity: string;
  status: RerunStatus | null;
  /** Replies being written, by step; nested runs may write at once. */
  writing: Record<string, string>;
  warnings: string[];
  isCancelling: boolean;
}

export const useRerunning = create<{ asking: Subject | null; live: Live | null }>(() => ({
  asking: null,
  live: null,
}));

export const openRerun = (run: RunSummary, forkAt: number | null = null): void =>
  useRerunning.setState({ asking: { kind: "run", run, forkAt } });
export const openSweep = (query: string): void => useRerunning.setState({ asking: { kind: "query", query } });
export const openNewQuestion = (): void => useRerunning.setState({ asking: { kind: "new_question" } });
export const closeRerun = (): void => useRerunning.setState({ asking: null });

function update(change: (live: Live) => Partial<Live>): void {
  useRerunning.setState(({ live }) => ({ live: live && { ...live, ...change(live) } }));
}

export function cancelRerun(): void {
  update(() => ({ isCancelling: true }));
  void commands.cancelRerun();
}

/** Resolves with the stored run, once the lists know of it. The caller ends the live state with `endRerun`. */
export async function rerun(
  original: RunSummary | null,
  request: RerunRequest,
  onStart: (id: string) => void,
): Promise<RunSummary> {
  let isOver = false;
  const warnings: string[] = [];
  const events = new Channel<RerunEvent>((event) => {
    if (isOver) return;
    switch (event.kind) {
      case "started":
        useRerunning.setState({
          asking: null,
          live: {
            id: event.live_id,
            original,
            activity: "Starting",
            status: null,
            writing: {},
            warnings: [...warnings],
            isCancelling: false,
          },
        });
        return onStart(event.live_id);
      case "activity":
        return update(() => ({ activity: event.text }));
      case "status":
        return update(() => ({ status: event.status }));
      case "writing":
        return update(({ writing }) => ({ writing: { ...writing, [event.step]: event.text } }));
      case "warning":
        warnings.push(event.text);
        return update(() => ({ warnings: [...warnings] }));
      case "step_logged":
        return void cache.invalidateQueries({ queryKey: ["run", useRerunning.getState().live?.id] });
    }
  });
  try {
    return await commands.rerun(request, events);
  } finally {
    isOver = true;
  }
}

export function endRerun(): void {
  useRerunning.setState({ live: null });
  void refresh();
}
