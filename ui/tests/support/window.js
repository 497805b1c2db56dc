/** The real window, driven through WebKitWebDriver. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { basename, join } from "node:path";
import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { answerFileDialog } from "./file-dialog.js";
import { Shell } from "./shell.js";
import { PATIENCE } from "./waiting.js";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A screenshot waits for the next paint, and with no graphics card an idle window has none. It runs in the page. */
function keepPainting() {
  const dot = document.body.appendChild(document.createElement("div"));
  dot.style.cssText = "position: fixed; inset: 0 auto auto 0; width: 1px; height: 1px";
  let red = 0;
  const timer = setInterval(() => (dot.style.background = `rgb(${++red % 256} 0 0 / 0)`), 20);
  window.stopPainting = () => {
    clearInterval(timer);
    dot.remove();
  };
}

function driverOf(session) {
  const to = (x, y) => session.actions().move({ x, y, duration: 0 });
  return {
    evaluate: (source) => session.executeScript(`return ${source}`),
    async screenshot() {
      await session.executeScript(keepPainting);
      const picture = await session.takeScreenshot();
      await session.executeScript(() => window.stopPainting());
      return Buffer.from(picture, "base64");
    },
    type: (text) => session.actions().sendKeys(text).perform(),
    chord: (modifier, key) => session.actions().keyDown(modifier).sendKeys(key).keyUp(modifier).perform(),
    mouse: {
      click: (x, y) => to(x, y).press().release().perform(),
      move: (x, y) => to(x, y).perform(),
      down: () => session.actions().press().perform(),
      up: () => session.actions().release().perform(),
    },
  };
}

export class Window extends Shell {
  /** `words` are the window's whole command line. */
  async start(words = ["--study", this.study]) {
    const port = await freePort();
    const env = {
      ...this.env,
      // Else each window starts a bus of its own, and may wait 30 s for a desktop portal that never answers.
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
      TAURI_WEBVIEW_AUTOMATION: "true",
      // As the window does by itself on a machine with no graphics card, unless it is driven.
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    };
    this.server = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore", detached: true });
    await once(this.server, "spawn");
    const url = `http://127.0.0.1:${port}`;
    await waitForServer(url, PATIENCE);
    const options = { binary: join(this.binaries, "fathom-desktop"), args: words };
    this.session = await new Builder()
      .usingServer(url)
      .withCapabilities({ browserName: "wry", "webkitgtk:browserOptions": options })
      .build();
    this.driver = driverOf(this.session);
    await this.see(".top-bar");
  }

  async stop() {
    try {
      await this.session?.quit();
    } finally {
      await this.kill();
    }
  }

  /** Ends the driver's whole process group at once: the window, and WebKit's own processes, which outlive it. */
  async kill() {
    const { server } = this;
    this.session = this.server = undefined;
    if (!server?.pid || server.exitCode !== null || server.signalCode !== null) return;
    process.kill(-server.pid, "SIGKILL");
    await once(server, "exit");
  }

  chooseFile(title, path) {
    return answerFileDialog(this, title, path);
  }

  /** Gives the file's name. */
  async saveFile(title, path) {
    await answerFileDialog(this, title, path);
    return basename(path);
  }

  /** WebDriver cannot drop a file from outside, and the page may send no events, so this calls its listeners. */
  async drop(...paths) {
    const emit = (event, paths) => {
      const listeners = window.__internal_unstable_listeners_object_id__?.[event] ?? {};
      for (const id of Object.getOwnPropertyNames(listeners)) {
        const payload = { paths, position: { x: 9, y: 9 } };
        window.__TAURI_INTERNALS__.runCallback(listeners[id].handlerId, { event, id, payload });
      }
    };
    await this.until("the drop target", async () => {
      await this.run(emit, "tauri://drag-enter", paths);
      return this.has(".drop-target");
    });
    await this.run(emit, "tauri://drag-drop", paths);
  }
}
