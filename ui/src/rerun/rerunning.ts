/** The one re-run that the window may have going. */

import { Channel } from "@tauri-apps/api/core";
import { create } from "zustand";
import { cache, refresh } from "../app/backend";
import { commands, type RerunEvent, type RerunRequest, type RunSummary } from "../bindings";

export interface Live {
  id: string;
  original: RunSummary;
  activity: string;
  /** Replies being written, by step; nested runs may write at once. */
  writing: Record<string, string>;
  warnings: string[];
  isCancelling: boolean;
}

export const useRerunning = create<{ asking: RunSummary | null; live: Live | null }>(() => ({
  asking: null,
  live: null,
}));

export const openRerun = (run: RunSummary): void => useRerunning.setState({ asking: run });

function update(change: (live: Live) => Partial<Live>): void {
  useRerunning.setState(({ live }) => ({ live: live && { ...live, ...change(live) } }));
}

export function cancelRerun(): void {
  update(() => ({ isCancelling: true }));
  void commands.cancelRerun();
}

/** Resolves with the stored run, once the lists know of it. The caller ends the live state with `endRerun`. */
export async function rerun(
  original: RunSummary,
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
            writing: {},
            warnings: [...warnings],
            isCancelling: false,
          },
        });
        return onStart(event.live_id);
      case "activity":
        return update(() => ({ activity: event.text }));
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
