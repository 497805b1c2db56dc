/** Imports, one after another, with their progress and the last report. */

import { Channel } from "@tauri-apps/api/core";
import { getCurrentWebview } from "@tauri-apps/api/webview";
import { open } from "@tauri-apps/plugin-dialog";
import { toast } from "sonner";
import { create } from "zustand";
import { refresh, report } from "../../api/backend";
import { commands, type EarlierVersions, type ImportProgress, type ImportReport } from "../../api/bindings";

interface Importing {
  progress: ImportProgress | null;
  canCancel: boolean;
  lastReport: ImportReport | null;
  /** It has yet to be shown. */
  isReportDue: boolean;
  isDragging: boolean;
}

export const useImporting = create<Importing>(() => ({
  progress: null,
  canCancel: false,
  lastReport: null,
  isReportDue: false,
  isDragging: false,
}));

let queue: Promise<void> = Promise.resolve();

function enqueue(
  canCancel: boolean,
  work: (progress: Channel<ImportProgress>) => Promise<ImportReport | null>,
): Promise<void> {
  queue = queue.then(async () => {
    // Progress can arrive after the result.
    let isOver = false;
    const channel = new Channel<ImportProgress>(
      (progress) => isOver || useImporting.setState({ progress, canCancel }),
    );
    const outcome = await work(channel).catch(report);
    isOver = true;
    await refresh();
    if (outcome?.cancelled) toast("Import cancelled", { description: "Nothing was added to the study." });
    const isDue = outcome && !outcome.cancelled;
    useImporting.setState({ progress: null, ...(isDue && { lastReport: outcome, isReportDue: true }) });
  });
  return queue;
}

export function importPaths(paths: string[] | null): void {
  if (paths?.length) void enqueue(true, (progress) => commands.importPaths(paths, progress));
}

/** For the import's own screen, which stays as it is. */
export const importQuietly = (paths: string[]): Promise<void> =>
  enqueue(true, (progress) => commands.importPaths(paths, progress).then(() => null));

/** Imports what a folder already holds, and goes on unless that is cancelled. An empty folder needs no report. */
export function importThen(folder: string, next: () => Promise<void>): void {
  void enqueue(true, async (progress) => {
    const outcome = await commands.importPaths([folder], progress);
    if (!outcome.cancelled) await next();
    return outcome.cancelled || outcome.runs_added + outcome.unknown_tables.length > 0 ? outcome : null;
  });
}

/** Where the files no longer hold some runs, `ask` takes the report's place. */
export const reread = (paths: string[], ask: (earlier: EarlierVersions) => void): void =>
  void enqueue(true, async (progress) => {
    const outcome = await commands.rereadSources(paths, progress);
    const earlier = await commands.earlierVersions(paths);
    if (outcome.cancelled || earlier.left_over === 0) return outcome;
    useImporting.setState({ lastReport: outcome });
    ask(earlier);
    return null;
  });

export const importSamples = (): Promise<void> =>
  enqueue(false, (progress) => commands.importSamples(progress).then(() => null));

export const chooseFiles = (): Promise<void> =>
  open({ title: "Import files", multiple: true }).then(importPaths, report);

export const chooseFolders = (): Promise<void> =>
  open({ title: "Import a folder", multiple: true, directory: true }).then(importPaths, report);

export async function startImporting(): Promise<void> {
  void enqueue(false, commands.catchUp);
  await getCurrentWebview().onDragDropEvent(({ payload }) => {
    if (payload.type === "over") return;
    useImporting.setState({ isDragging: payload.type === "enter" && payload.paths.length > 0 });
    if (payload.type === "drop") importPaths(payload.paths);
  });
  importPaths(await commands.takeLaunchPaths());
}
