/** The system's windows, which WebDriver cannot reach. */

import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { promisify } from "node:util";
import { ignoreKeys } from "./in-page.js";

const xdotool = (...words) => promisify(execFile)("xdotool", words).then(({ stdout }) => stdout.trim());

/** xdotool fails if any window closes while it looks through them, which says nothing of the one that is sought. */
const isInterrupted = (error) => /BadWindow/.test(error.stderr);

/** The id of the window whose title matches, or null. */
export async function findWindow(pattern) {
  try {
    return await xdotool("search", "--onlyvisible", "--limit", "1", "--name", pattern);
  } catch (error) {
    if (isInterrupted(error)) return findWindow(pattern);
    if (error.code === 1 && error.stderr === "") return null;
    throw error;
  }
}

/** Types `path` into the dialog whose title starts with `title`, and confirms it. */
export async function answerFileDialog(app, title, path) {
  const find = () => findWindow(`^${title}`);
  const dialog = await app.until(`the file dialog "${title}"`, find);
  // A key that is sent just as the dialog closes must not reach the page.
  await app.run(ignoreKeys, true);
  // No window manager runs, so the focus is moved by hand.
  await xdotool("windowfocus", "--sync", dialog);
  // Among the recent files, where GTK starts, no folder can be chosen.
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    await xdotool("key", "alt+Home", "sleep", "0.5");
  await xdotool("key", "ctrl+l", "ctrl+a");
  await xdotool("type", path);
  await app.until("the file dialog to close", async () => {
    if (!(await find())) return true;
    // GTK ignores Enter until it has looked at the path, and may complete it with a folder's only subfolder.
    await xdotool("key", "Delete", "Return", "sleep", "0.3");
  });
  await xdotool("windowfocus", await app.until("the window", () => findWindow(" – Fathom$")));
  await app.run(ignoreKeys, false);
}
