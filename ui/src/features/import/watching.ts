/** Folders whose files are imported as they are written. */

import { queryOptions, useQuery } from "@tanstack/react-query";
import { open } from "@tauri-apps/plugin-dialog";
import { refresh, report } from "../../api/backend";
import { commands, type RunSummary, type WatchView } from "../../api/bindings";
import { importThen } from "./importing";

const watchesQuery = queryOptions({ queryKey: ["watches"], queryFn: () => commands.watches() });

export const useWatches = (): WatchView[] => useQuery(watchesQuery).data ?? [];

export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));

/** Its log has no ending yet, and lies in a watched folder. */
export function useMayGrow({ ending, step_count: steps, source }: RunSummary): boolean {
  const isWatched = useWatches().some(({ folder, trouble }) => trouble === null && isWithin(source, folder));
  return isWatched && ending === "incomplete" && steps > 0;
}

/** The command lasts as long as the watch does. */
export const keepWatching = (folder: string): void => void commands.keepWatching(folder).catch(report);

export async function resumeWatching(): Promise<void> {
  const watches = await commands.watches().catch(() => []);
  watches.forEach(({ folder }) => keepWatching(folder));
}

export async function chooseFolderToWatch(): Promise<void> {
  const folder = await open({ title: "Watch a folder", directory: true }).catch(report);
  if (folder) importThen(folder, async () => keepWatching(await commands.addWatch(folder)));
}

export const stopWatching = (folder: string): Promise<void> =>
  commands.removeWatch(folder).then(refresh, report);
