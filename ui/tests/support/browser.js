/** `fathom serve`, and a browser's tab on it. Playwright's pages and Puppeteer's are alike in all that is used here. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { delimiter, join, relative, sep } from "node:path";
import { createInterface } from "node:readline";
import { KEY_NAMES } from "./keys.js";
import { Page } from "./page.js";
import { ROOT, Shell } from "./shell.js";

export const VIEWPORT = { width: 1440, height: 900 };

export function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`These tests need \`${names[0]}\` on the PATH: run scripts/setup --tests.`);
  return found;
}

const driverOf = (tab) => ({
  tab,
  mouse: tab.mouse,
  evaluate: (source) => tab.evaluate(source),
  screenshot: () => tab.screenshot(),
  async type(text) {
    for (const key of text)
      await (key in KEY_NAMES ? tab.keyboard.press(KEY_NAMES[key]) : tab.keyboard.type(key));
  },
  async chord(modifier, key) {
    await tab.keyboard.down(KEY_NAMES[modifier]);
    await tab.keyboard.press(KEY_NAMES[key] ?? key);
    await tab.keyboard.up(KEY_NAMES[modifier]);
  },
});

/** A subclass has `launch`, which gives something with `newPage` and `close` that saves into `downloads`. */
export class Browser extends Shell {
  /** The server may read these, and imports none of them by itself. */
  served = [this.folder, join(ROOT, "sample-traces"), join(ROOT, "../shared")].filter(existsSync);
  downloads = join(this.folder, ".downloads");
  uncaught = [];

  async serve(port = 0) {
    // A server that is killed leaves its temporary folder behind.
    const env = { ...this.env, TMPDIR: join(this.folder, ".temporary") };
    for (const folder of [env.TMPDIR, this.downloads]) mkdirSync(folder, { recursive: true });
    const allowed = this.served.flatMap((path) => ["--allow", path]);
    const words = ["--study", this.study, "--json", "serve", "--port", port, ...allowed];
    this.server = spawn(join(this.binaries, "fathom"), words, { env, stdio: ["ignore", "pipe", "inherit"] });
    await once(this.server, "spawn");
    for await (const line of createInterface(this.server.stdout)) return (this.url = JSON.parse(line).url);
    throw new Error("fathom serve ended without printing its address.");
  }

  async start() {
    await this.serve();
    this.browser ??= await this.launch();
    this.driver = (await this.newTab()).driver;
    await this.see(".top-bar");
  }

  async newTab(url = this.url) {
    const tab = await this.browser.newPage();
    // Firefox counts what the content policy refuses, such as the styles that libraries inject, among the errors.
    tab.on(
      "pageerror",
      (error) => /Content-Security-Policy/.test(error.message) || this.uncaught.push(error),
    );
    await tab.goto(url);
    return new Page(driverOf(tab));
  }

  async endServer(signal = "SIGTERM") {
    if (this.server?.kill(signal)) await once(this.server, "exit");
  }

  async stop() {
    await this.driver?.tab.close();
    this.driver = undefined;
    await this.endServer();
  }

  /** Ends the server at once, as a crash would. */
  async kill() {
    await this.endServer("SIGKILL");
    await this.stop();
  }

  async discard() {
    this.driver = undefined;
    await this.browser?.close();
    await super.discard();
    assert.deepEqual(this.uncaught, [], "the page threw errors that nothing caught");
  }

  async chooseFile(title, path) {
    await this.see(".dialog-title", title);
    await this.see(".file-chooser");
    const confirm = ".file-chooser ~ .dialog-foot .primary";
    const needsConfirming = await this.has(confirm);
    const root = this.served.findIndex((folder) => (path + sep).startsWith(folder + sep));
    await this.click(`.file-chooser [cmdk-item]:nth-child(${root + 1})`);
    for (const name of relative(this.served[root], path).split(sep).filter(Boolean))
      await this.click(`.file-chooser [cmdk-item][data-value$=${JSON.stringify(sep + name)}]`);
    if (needsConfirming) await this.click(confirm);
    await this.seeNo(".file-chooser");
  }

  /** Moves the next download to `path`, and gives the name that Fathom chose for it. */
  async saveFile(title, path) {
    const name = await this.until(`the download of "${title}"`, () => {
      const names = readdirSync(this.downloads);
      const isWhole = names.length === 1 && !names[0].endsWith(".part");
      return isWhole && statSync(join(this.downloads, names[0])).size > 0 && names[0];
    });
    renameSync(join(this.downloads, name), path);
    return name;
  }
}
