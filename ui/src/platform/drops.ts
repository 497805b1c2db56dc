/** Files and folders that are dropped on the page. */

import { getCurrentWebview } from "@tauri-apps/api/webview";
import { create } from "zustand";
import { report } from "../api/errors";
import { isWindow } from "../api/transport";
import { filesIn, upload } from "./uploads";

export const useIsDragging = create(() => false);

/** `onDrop` gets paths that commands can read. */
export function listenForDrops(onDrop: (paths: string[]) => unknown): void {
  if (!isWindow) return listenInBrowser(onDrop);
  void getCurrentWebview().onDragDropEvent(({ payload }) => {
    if (payload.type === "over") return;
    useIsDragging.setState(payload.type === "enter" && payload.paths.length > 0);
    if (payload.type === "drop") onDrop(payload.paths);
  });
}

function listenInBrowser(onDrop: (paths: string[]) => unknown): void {
  const accept = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    useIsDragging.setState(true);
  };
  addEventListener("dragenter", accept);
  addEventListener("dragover", accept);
  addEventListener("dragleave", (event) => event.relatedTarget || useIsDragging.setState(false));
  addEventListener("drop", (event) => {
    useIsDragging.setState(false);
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const found = [...event.dataTransfer.items].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      if (entry?.isDirectory) return filesIn(entry);
      return Promise.resolve(file ? [{ parts: [file.name], file }] : []);
    });
    Promise.all(found)
      .then((uploads) => upload(uploads.flat()))
      .then(onDrop, report);
  });
}
