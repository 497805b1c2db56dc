/** The real window, driven through WebKitWebDriver. Every wait is on a condition. */

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { Builder, By, Key } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const BINARIES = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");
const PATIENCE = Number(process.env.FATHOM_TEST_PATIENCE ?? 60_000);

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Finds the first element that matches `selector` and holds `text`. It runs in the page. */
function locate(selector, text) {
  return (
    [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(text)) ?? null
  );
}

/** React attaches a new element's listeners a task after it draws it, and a key sent sooner is lost. It runs in the page. */
async function nextIdleFrame() {
  for (let frame = 0; frame < 2; frame++) {
    await new Promise(requestAnimationFrame);
    await new Promise((done) => setTimeout(done));
  }
}

/** Swallows a press that lands beside `element`, as the page shifted under the pointer. It runs in the page. */
function aimAt(element) {
  const listening = new AbortController();
  const aim = (window.aim = { hasMissed: false, listening });
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    const check = (event) => {
      if (type === "pointerdown") aim.hasMissed = !element.contains(event.target);
      if (!aim.hasMissed) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    window.addEventListener(type, check, { capture: true, signal: listening.signal });
  }
}

export class Window {
  folder = mkdtempSync(join(tmpdir(), "fathom-window-"));
  study = join(this.folder, "study");
  binary = join(BINARIES, "fathom-desktop");
  hasWaitedInVain = false;

  async start(...paths) {
    const port = await freePort();
    const env = {
      ...process.env,
      // Else each window starts a bus of its own, and may wait 30 s for a desktop portal that never answers.
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
      FATHOM_KEYCHAIN: "off",
      TAURI_WEBVIEW_AUTOMATION: "true",
      XDG_DATA_HOME: join(this.folder, "data"),
    };
    delete env.FATHOM_API_KEY;
    this.server = spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: "ignore", detached: true });
    await once(this.server, "spawn");
    const url = `http://127.0.0.1:${port}`;
    await waitForServer(url, PATIENCE);
    const options = { binary: this.binary, args: ["--study", this.study, ...paths] };
    this.driver = await new Builder()
      .usingServer(url)
      .withCapabilities({ browserName: "wry", "webkitgtk:browserOptions": options })
      .build();
    await this.see(".top-bar");
  }

  async stop() {
    const { driver, server } = this;
    this.driver = this.server = undefined;
    try {
      await driver?.quit();
    } finally {
      if (server?.pid && server.exitCode === null && server.signalCode === null) {
        // The driver's whole group, as WebKit's own processes outlive the window and go on writing.
        process.kill(-server.pid, "SIGKILL");
        await once(server, "exit");
      }
    }
  }

  /** Ends the window at once, as a crash would. It is in the driver's process group. */
  async kill() {
    const { server } = this;
    this.driver = this.server = undefined;
    process.kill(-server.pid, "SIGKILL");
    await once(server, "exit");
  }

  async discard() {
    await this.stop();
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** The terminal binary, on the same study. */
  async fathom(...words) {
    const command = [join(this.binary, "../fathom"), ["--study", this.study, "--json", ...words]];
    return JSON.parse((await promisify(execFile)(...command, { maxBuffer: 1 << 28 })).stdout);
  }

  go(route) {
    return this.run((route) => void (location.hash = route), route);
  }

  async choose(selector, value) {
    await this.see(selector);
    await this.run(
      (selector, value) => {
        const select = document.querySelector(selector);
        select.value = value;
        select.dispatchEvent(new Event("change", { bubbles: true }));
      },
      selector,
      value,
    );
  }

  run(script, ...values) {
    return this.driver.executeScript(script, ...values);
  }

  async until(what, condition, patience = PATIENCE) {
    // The page may redraw an element just as it is found.
    const check = async (driver) => {
      try {
        return await condition(driver);
      } catch (error) {
        if (error.name === "StaleElementReferenceError") return false;
        throw error;
      }
    };
    try {
      // A test's later steps build on its earlier ones, and would each use up the whole wait.
      return await this.driver.wait(check, this.hasWaitedInVain ? patience / 10 : patience, undefined, 50);
    } catch (cause) {
      this.hasWaitedInVain = true;
      const screen = await this.run(() => `${location.hash}\n${document.body.innerText.slice(0, 3000)}`);
      throw new Error(`Waited in vain for ${what}. The window shows ${screen}`, { cause });
    }
  }

  see(selector, text = "", patience = PATIENCE) {
    return this.until(`${selector} "${text}"`, () => this.run(locate, selector, text), patience);
  }

  seeNo(selector, text = "") {
    return this.until(`no ${selector} "${text}"`, async () => !(await this.run(locate, selector, text)));
  }

  /** Waits until the element is on the screen, and not merely in the page. */
  seeOnScreen(selector, text = "") {
    const isUncovered = (element) => {
      const { left, top, height } = element.getClientRects()[0];
      return element.contains(document.elementFromPoint(left + 2, top + height / 2));
    };
    return this.until(`${selector} "${text}" on screen`, () =>
      this.attempt(selector, text, (element) => this.run(isUncovered, element)),
    );
  }

  texts(selector) {
    return this.run(
      (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent),
      selector,
    );
  }

  click(selector, text = "") {
    const hit = async (element) => {
      await this.run(nextIdleFrame);
      await this.run(aimAt, element);
      try {
        await element.click();
        return await this.run(() => !window.aim?.hasMissed);
      } finally {
        await this.run(() => window.aim?.listening.abort());
      }
    };
    return this.until(`a click on ${selector} "${text}"`, () => this.attempt(selector, text, hit));
  }

  /** False if the element is not there yet, or a render replaced or covered it meanwhile. */
  async attempt(selector, text, act) {
    const element = await this.run(locate, selector, text);
    try {
      return element && (await act(element));
    } catch (error) {
      if (/Stale|Intercepted|NotInteractable|NoSuchElement/.test(error.name)) return false;
      throw error;
    }
  }

  async press(...keys) {
    await this.run(nextIdleFrame);
    return this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  async chord(modifier, key) {
    await this.run(nextIdleFrame);
    return this.driver.actions().keyDown(modifier).sendKeys(key).keyUp(modifier).perform();
  }

  async fill(selector, text) {
    await this.see(selector);
    await this.run(nextIdleFrame);
    await this.run((selector) => {
      document.querySelector(selector).focus();
      document.querySelector(selector).select?.();
    }, selector);
    await this.driver.findElement(By.css(selector)).sendKeys(text);
  }

  async search(query) {
    await this.chord(Key.CONTROL, "k");
    await this.see(".palette");
    await this.press(query);
    await this.see("[cmdk-item][data-selected=true]", query);
    await this.press(Key.ENTER);
    await this.seeNo(".palette");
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
      return this.run(locate, ".drop-target", "");
    });
    await this.run(emit, "tauri://drag-drop", paths);
  }

  /** Waits for an import to end, and goes on from its screen. */
  async leaveImport() {
    await this.click(".import-screen a", "Open the overview");
    await this.seeNo(".import-screen");
  }

  /** Selects `text` in the first passage under `selector` that holds it. */
  async select(selector, text) {
    const passage = await this.see(`${selector} [data-place]`, text);
    await this.run(
      (passage, text) => {
        const pointAt = (offset) => {
          const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
          while (offset > walker.nextNode().length) offset -= walker.currentNode.length;
          return [walker.currentNode, offset];
        };
        const start = passage.textContent.indexOf(text);
        getSelection().setBaseAndExtent(...pointAt(start), ...pointAt(start + text.length));
      },
      passage,
      text,
    );
  }
}

export function newWindow(test) {
  const window = new Window();
  test.after(() => window.discard());
  return window;
}
