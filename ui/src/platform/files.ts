/** Choosing and saving files. The window has the system's dialogs; a browser has the served folders, and downloads. */

import { open, save } from "@tauri-apps/plugin-dialog";
import { create } from "zustand";
import { commands } from "../api/bindings";
import { isWindow } from "../api/transport";

export interface FileRequest {
  title: string;
  kind: "file" | "files" | "folder" | "folders";
  /** Its contents will be read again later, so an uploaded copy will not do. */
  mustStayInPlace?: boolean;
  filter?: FileType;
}

interface FileType {
  name: string;
  extensions: string[];
}

/** In a browser, what `FileChooser` is to ask. */
export const useFileRequest = create<(FileRequest & { answer: (paths: string[]) => void }) | null>(
  () => null,
);

/** Paths that commands can read, or none if the user chose none. */
export async function choosePaths(request: FileRequest): Promise<string[]> {
  const { title, kind, filter } = request;
  if (isWindow) {
    const options = { multiple: kind.endsWith("s"), directory: kind.startsWith("folder") };
    return [(await open({ title, ...options, filters: filter && [filter] })) ?? []].flat();
  }
  const paths = await new Promise<string[]>((answer) =>
    useFileRequest.setState({ ...request, answer }, true),
  );
  useFileRequest.setState(null, true);
  return paths;
}

interface Saving {
  title: string;
  name: string;
  /** Where the system's dialog starts. It ends in a separator. */
  folder?: string;
  filter?: FileType;
}

/** Has `write` make a file where the user says, or as a download. Null if the user chose no file. */
export async function saveFile<T>(
  { title, name, folder = "", filter }: Saving,
  write: (path: string) => Promise<T>,
): Promise<{ name: string; result: T } | null> {
  const path = isWindow
    ? await save({ title, defaultPath: folder + name, filters: filter && [filter] })
    : await commands.newDownload(name);
  if (path === null) return null;
  const result = await write(path);
  if (!isWindow)
    Object.assign(document.createElement("a"), { href: encodeURI(path), download: name }).click();
  return { name: path.split(/[\\/]/).pop() ?? name, result };
}
