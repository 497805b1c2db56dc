import { getCurrentWindow } from "@tauri-apps/api/window";
import { useEffect } from "react";
import { report } from "../api/errors";
import { isWindow } from "../api/transport";

const browser = {
  isFullscreen: async () => document.fullscreenElement !== null,
  async setFullscreen(isFull: boolean): Promise<void> {
    // A browser refuses unless a key or a click led here. The page is then filled instead.
    if (isFull) await document.documentElement.requestFullscreen().catch(() => {});
    else if (document.fullscreenElement) await document.exitFullscreen();
  },
};

/** Entering and leaving must reach the window in order. */
let queue = Promise.resolve();

function inTurn(work: () => Promise<unknown>): void {
  queue = queue.then(work).then(() => {}, report);
}

/** Fills the screen while the component is shown, and then leaves the window as it was. */
export function useFullScreen(): void {
  useEffect(() => {
    const window = isWindow ? getCurrentWindow() : browser;
    let wasFull = false;
    inTurn(async () => {
      wasFull = await window.isFullscreen();
      await window.setFullscreen(true);
    });
    return () => inTurn(() => window.setFullscreen(wasFull));
  }, []);
}
