/** What the window and the browser share: a temporary folder, a study in it, and the terminal binary. */

import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { Page } from "./page.js";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const BINARIES = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");

/** A subclass has `start`, `stop`, `kill`, `chooseFile` and `saveFile`. */
export class Shell extends Page {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "fathom-test-")));
  study = join(this.folder, "study");
  binaries = BINARIES;

  /** Keeps a test away from the user's keys, studies and settings. */
  get env() {
    return {
      ...process.env,
      FATHOM_API_KEY: undefined,
      FATHOM_KEYCHAIN: "off",
      FATHOM_STUDY: undefined,
      FATHOM_UI: join(ROOT, "ui"),
      XDG_CONFIG_HOME: join(this.folder, ".config"),
      XDG_DATA_HOME: join(this.folder, ".data"),
    };
  }

  fathom(...words) {
    return this.fathomOn(this.study, ...words);
  }

  /** Gives codes their keys, as in `{ 1: "hallucination" }`. */
  async giveKeys(codes) {
    for (const [key, code] of Object.entries(codes)) await this.fathom("code", "edit", code, "--key", key);
  }

  async fathomOn(study, ...words) {
    const command = [join(this.binaries, "fathom"), ["--study", study, "--json", ...words]];
    return JSON.parse((await promisify(execFile)(...command, { env: this.env, maxBuffer: 1 << 28 })).stdout);
  }

  /** Through the Import menu. */
  async import(path) {
    const title = statSync(path).isDirectory() ? "Import a folder" : "Import files";
    await this.click(".top-bar button", "Import");
    await this.click("[role=menuitem]", title);
    await this.chooseFile(title, path);
  }

  async discard() {
    try {
      await this.stop();
    } finally {
      await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}
