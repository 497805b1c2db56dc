/** Folders whose files are imported as they are written. */

import { useQuery } from "@tanstack/react-query";
import { commands, type RunSummary, type WatchView } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { choosePaths } from "../../platform/files";
import { importThen } from "./importing";

export const useWatches = (): WatchView[] => useQuery(read("watches")).data ?? [];

export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));

/** Its log has no ending yet, and lies in a watched folder. */
export function useMayGrow({ ending, step_count: steps, source }: RunSummary): boolean {
  const isWatched = useWatches().some(({ folder, trouble }) => trouble === null && isWithin(source, folder));
  return isWatched && ending === "incomplete" && steps > 0;
}

export const keepWatching = (folder: string): void => void commands.keepWatching(folder).catch(report);

export async function resumeWatching(): Promise<void> {
  const watches = await commands.watches().catch(() => []);
  watches.forEach(({ folder }) => keepWatching(folder));
}

export async function chooseFolderToWatch(): Promise<void> {
  const [folder] = await choosePaths({ title: "Watch a folder", kind: "folder", mustStayInPlace: true });
  if (folder) importThen(folder, async () => keepWatching(await commands.addWatch(folder)));
}

export const stopWatching = (folder: string): Promise<void> =>
  commands.removeWatch(folder).then(sync, report);
