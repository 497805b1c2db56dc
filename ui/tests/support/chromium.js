/** The machine's own Chromium, driven by Playwright. */

import { rename } from "node:fs/promises";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { Browser, findProgram, VIEWPORT } from "./browser.js";

/** Playwright turns the browser's background networking off by itself. */
export const launchChromium = () =>
  chromium.launch({
    executablePath: findProgram("chromium", "google-chrome"),
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic"],
  });

export class Chromium extends Browser {
  async launch() {
    const browser = await launchChromium();
    this.context = await browser.newContext({ viewport: VIEWPORT });
    const keep = async (download) => {
      const path = join(this.downloads, download.suggestedFilename());
      await download.saveAs(`${path}.part`);
      await rename(`${path}.part`, path);
    };
    this.context.on("page", (tab) => tab.on("download", keep));
    return { newPage: () => this.context.newPage(), close: () => browser.close() };
  }

  /** Drags files and folders in from outside the browser. */
  async drop(...files) {
    const session = await this.context.newCDPSession(this.driver.tab);
    const data = { items: [], files, dragOperationsMask: 1 };
    const send = (type) => session.send("Input.dispatchDragEvent", { type, x: 400, y: 400, data });
    await send("dragEnter");
    await this.until("the drop target", () => send("dragOver").then(() => this.has(".drop-target")));
    await send("drop");
  }
}
