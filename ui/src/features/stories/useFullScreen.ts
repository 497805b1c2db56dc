import { getCurrentWindow } from "@tauri-apps/api/window";
import { useEffect } from "react";
import { report } from "../../api/backend";

/** Entering and leaving must reach the window in order. */
let queue = Promise.resolve();

function inTurn(work: () => Promise<unknown>): void {
  queue = queue.then(work).then(() => {}, report);
}

/** Fills the screen while the component is shown, and then leaves the window as it was. */
export function useFullScreen(): void {
  useEffect(() => {
    const window = getCurrentWindow();
    let wasFull = false;
    inTurn(async () => {
      wasFull = await window.isFullscreen();
      await window.setFullscreen(true);
    });
    return () => inTurn(() => window.setFullscreen(wasFull));
  }, []);
}
