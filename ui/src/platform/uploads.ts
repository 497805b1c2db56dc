/** A browser tells no file's path, so files from its computer are copied to the server. */

import { toast } from "sonner";
import { post } from "../api/transport";

export interface Upload {
  /** The folders that it was dropped in, and then its name. */
  parts: string[];
  file: File;
}

/** Gives the server's path of each file or outermost folder. */
export async function upload(uploads: Upload[]): Promise<string[]> {
  const [drop, paths] = [crypto.randomUUID(), new Set<string>()];
  try {
    for (const [done, { parts, file }] of uploads.entries()) {
      toast(`Uploading ${file.name}`, {
        id: "upload",
        description: `File ${done + 1} of ${uploads.length}`,
        duration: Infinity,
      });
      const address = `/upload/${drop}/${parts.map(encodeURIComponent).join("/")}`;
      paths.add((await post(address, file, "application/octet-stream")) as string);
    }
  } finally {
    toast.dismiss("upload");
  }
  return [...paths];
}

/** What is hidden inside a folder, such as `.git` or `.env`, stays on this computer. */
const isHidden = (name: string): boolean => name.startsWith(".");

/** For the files of an `<input type="file">`. */
export function uploadChosen(files: File[]): Promise<string[]> {
  const uploads = files.map((file) => ({ parts: (file.webkitRelativePath || file.name).split("/"), file }));
  return upload(uploads.filter(({ parts }) => !parts.slice(1).some(isHidden)));
}

export async function filesIn(entry: FileSystemEntry, folders: string[] = []): Promise<Upload[]> {
  const parts = [...folders, entry.name];
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [{ parts, file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Upload[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (batch.length === 0) return found.flat();
    for (const inner of batch) if (!isHidden(inner.name)) found.push(await filesIn(inner, parts));
  }
}
