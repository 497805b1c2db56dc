/** Making and opening studies, which only the window can do. */

import { create } from "zustand";
import { commands } from "../../api/bindings";
import { report } from "../../api/errors";
import { isWindow } from "../../api/transport";
import { choosePaths } from "../../platform/files";
import { importPaths } from "../import/importing";
import { overviewRoute } from "../routes";

type Asking = { kind: "new" | "rename" } | { kind: "unrelated"; name: string; paths: string[] };

export const useStudyDialog = create<Asking | null>(() => null);

export const ask = (asking: Asking | null): void => useStudyDialog.setState(asking, true);

const DROPPED = "dropped paths";

/** The page starts afresh, so that no draft, selection or undo of one study reaches another. */
export async function switchStudy(change: Promise<unknown>, toImport: string[] = []): Promise<void> {
  await change;
  sessionStorage.setItem(DROPPED, JSON.stringify(toImport));
  history.replaceState(null, "", `#${overviewRoute()}`);
  location.reload();
}

/** In the study that was made for it. */
export function importWhatWasDropped(): void {
  importPaths(JSON.parse(sessionStorage.getItem(DROPPED) ?? "[]"));
  sessionStorage.removeItem(DROPPED);
}

export const openStudy = (path: string): Promise<void> => switchStudy(commands.openStudy(path)).catch(report);

export async function chooseStudy(kind: "folder" | "file"): Promise<void> {
  const filter = kind === "file" ? { name: "Packed study", extensions: ["fathom"] } : undefined;
  const [path] = await choosePaths({ title: "Open a study", kind, filter });
  if (path) await openStudy(path);
}

export async function receiveDrop(paths: string[]): Promise<void> {
  const [first] = paths;
  if (!first) return;
  if (isWindow && paths.length === 1 && first.endsWith(".fathom")) return openStudy(first);
  // If that cannot be told, the import says what is wrong.
  const name = await commands.unrelatedProject(paths).catch(() => null);
  if (name === null) importPaths(paths);
  else ask({ kind: "unrelated", name, paths });
}
