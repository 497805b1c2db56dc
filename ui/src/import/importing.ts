/** Imports, one after another, with their progress and the last report. */

import { Channel } from "@tauri-apps/api/core";
import { getCurrentWebview } from "@tauri-apps/api/webview";
import { open } from "@tauri-apps/plugin-dialog";
import { create } from "zustand";
import { refresh, report } from "../app/backend";
import { commands, type EarlierVersions, type ImportProgress, type ImportReport } from "../bindings";

interface Importing {
  progress: ImportProgress | null;
  canCancel: boolean;
  lastReport: ImportReport | null;
  showsReport: boolean;
  isDragging: boolean;
  /** The table whose columns are being chosen, and the skipped files to try again afterwards. */
  mapping: { path: string; skipped: string[] } | null;
}

export const useImporting = create<Importing>(() => ({
  progress: null,
  canCancel: false,
  lastReport: null,
  showsReport: false,
  isDragging: false,
  mapping: null,
}));

export const chooseColumns = (path: string, skipped: string[] = []): void =>
  useImporting.setState({ mapping: { path, skipped } });

let queue: Promise<void> = Promise.resolve();

function enqueue(
  canCancel: boolean,
  work: (progress: Channel<ImportProgress>) => Promise<ImportReport | null>,
): void {
  queue = queue.then(async () => {
    // Progress can arrive after the result.
    let isOver = false;
    const channel = new Channel<ImportProgress>(
      (progress) => isOver || useImporting.setState({ progress, canCancel }),
    );
    const lastReport = await work(channel).catch(report);
    isOver = true;
    await refresh();
    useImporting.setState({ progress: null, ...(lastReport && { lastReport, showsReport: true }) });
    const tables =
      lastReport?.files === 0 && lastReport.skipped.length === 1 ? lastReport.unknown_tables : [];
    // One table was dropped, and there is nothing to report but that it needs a mapping.
    if (tables[0]) chooseColumns(tables[0], tables);
  });
}

export function importPaths(paths: string[] | null): void {
  if (paths?.length) enqueue(true, (progress) => commands.importPaths(paths, progress));
}

/** Imports what a folder already holds, and goes on unless that is cancelled. An empty folder needs no report. */
export function importThen(folder: string, next: () => Promise<void>): void {
  enqueue(true, async (progress) => {
    const outcome = await commands.importPaths([folder], progress);
    if (!outcome.cancelled) await next();
    return outcome.cancelled || outcome.runs_added + outcome.unknown_tables.length > 0 ? outcome : null;
  });
}

/** Where the files no longer hold some runs, `ask` takes the report's place. */
export const reread = (paths: string[], ask: (earlier: EarlierVersions) => void): void =>
  enqueue(true, async (progress) => {
    const outcome = await commands.rereadSources(paths, progress);
    const earlier = await commands.earlierVersions(paths);
    if (outcome.cancelled || earlier.left_over === 0) return outcome;
    useImporting.setState({ lastReport: outcome });
    ask(earlier);
    return null;
  });

export const importSamples = (): void =>
  enqueue(false, (progress) => commands.importSamples(progress).then(() => null));

export const chooseFiles = (): Promise<void> =>
  open({ title: "Import files", multiple: true }).then(importPaths, report);

export const chooseFolders = (): Promise<void> =>
  open({ title: "Import a folder", multiple: true, directory: true }).then(importPaths, report);

export async function startImporting(): Promise<void> {
  enqueue(false, commands.catchUp);
  await getCurrentWebview().onDragDropEvent(({ payload }) => {
    if (payload.type === "over") return;
    useImporting.setState({ isDragging: payload.type === "enter" && payload.paths.length > 0 });
    if (payload.type === "drop") importPaths(payload.paths);
  });
  importPaths(await commands.takeLaunchPaths());
}
