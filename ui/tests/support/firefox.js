/** The machine's own Firefox. Playwright needs a patched build, so Puppeteer drives it, through WebDriver BiDi. */

import puppeteer from "puppeteer-core";
import { Browser, findProgram, VIEWPORT } from "./browser.js";

export class Firefox extends Browser {
  launch() {
    return puppeteer.launch({
      browser: "firefox",
      executablePath: findProgram("firefox-esr", "firefox"),
      defaultViewport: VIEWPORT,
      extraPrefsFirefox: {
        "browser.download.alwaysOpenPanel": false,
        "browser.download.dir": this.downloads,
        "browser.download.folderList": 2,
      },
    });
  }
}
