/** Imports, one after another, with their progress and the last report. */

import { toast } from "sonner";
import { create } from "zustand";
import { commands, type EarlierVersions, type ImportProgress, type ImportReport } from "../../api/bindings";
import type { Job } from "../../api/call";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { jobKind } from "../../api/jobs";
import { choosePaths } from "../../platform/files";

export const importJob = jobKind<{ progress: ImportProgress | null; canCancel: boolean }, ImportProgress>(
  "import",
  (_, progress) => ({ progress }),
);

/** A report is due until it has been shown. */
export const useImporting = create<{ lastReport: ImportReport | null; isReportDue: boolean }>(() => ({
  lastReport: null,
  isReportDue: false,
}));

let queue: Promise<void> = Promise.resolve();

function enqueue(
  canCancel: boolean,
  work: (job: Job<ImportProgress>) => Promise<ImportReport | null>,
): Promise<void> {
  const run = async (job: Job<ImportProgress>): Promise<void> => {
    const outcome = await work(job).catch(report);
    await sync();
    if (outcome?.cancelled) toast("Import cancelled", { description: "Nothing was added to the study." });
    else if (outcome) useImporting.setState({ lastReport: outcome, isReportDue: true });
  };
  queue = queue.then(() => importJob.run({ progress: null, canCancel }, run));
  return queue;
}

export function importPaths(paths: string[]): void {
  if (paths.length > 0) void enqueue(true, (job) => commands.importPaths(paths, job));
}

/** For the import's own screen, which stays as it is. */
export const importQuietly = (paths: string[]): Promise<void> =>
  enqueue(true, (job) => commands.importPaths(paths, job).then(() => null));

/** Imports what a folder already holds, and goes on unless that is cancelled. An empty folder needs no report. */
export function importThen(folder: string, next: () => Promise<void>): void {
  void enqueue(true, async (job) => {
    const outcome = await commands.importPaths([folder], job);
    if (!outcome.cancelled) await next();
    return outcome.cancelled || outcome.runs_added + outcome.unknown_tables.length > 0 ? outcome : null;
  });
}

/** Where the files no longer hold some runs, `ask` takes the report's place. */
export const reread = (paths: string[], ask: (earlier: EarlierVersions) => void): void =>
  void enqueue(true, async (job) => {
    const outcome = await commands.rereadSources(paths, job);
    const earlier = await commands.earlierVersions(paths);
    if (outcome.cancelled || earlier.left_over === 0) return outcome;
    useImporting.setState({ lastReport: outcome });
    ask(earlier);
    return null;
  });

export const importSamples = (): Promise<void> =>
  enqueue(false, (job) => commands.importSamples(job).then(() => null));

export const chooseFiles = (): Promise<void> =>
  choosePaths({ title: "Import files", kind: "files" }).then(importPaths, report);

export const chooseFolders = (): Promise<void> =>
  choosePaths({ title: "Import a folder", kind: "folders" }).then(importPaths, report);

export async function startImporting(): Promise<void> {
  void enqueue(false, commands.catchUp);
  importPaths(await commands.takeLaunchPaths().catch(() => []));
}
