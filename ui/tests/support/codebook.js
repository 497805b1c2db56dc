/** Changing the codebook and exporting, by keyboard alone. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Key } from "./keys.js";

/** Waits for the count over all runs, which stands first among a code's cells. */
function seeCount(app, code, fraction) {
  return app.until(`${fraction} for ${code}`, async () =>
    (await app.texts(`.counts td[data-code=${code}] .count > span`))[0]?.endsWith(` ${fraction}`),
  );
}

/**
 * Merges the code `from` into `into`, sees the counts change, undoes that, and exports the counts.
 * Each code is `{name, title, runs}`. No run has both, and the user has reviewed `reviewed` runs.
 */
export async function mergeUndoAndExport(app, { from, into, reviewed }) {
  await app.go(`/review/codebook?code=${from.name}`);
  await app.see(".code-detail h2", from.title);
  await app.press("m");
  await app.see(".dialog [cmdk-input]:focus");
  await app.press(into.name);
  await app.see(".dialog [cmdk-item][data-selected=true]", into.title);
  await app.press(Key.ENTER);
  await app.see(".code-facts", `Formerly${from.name}`);
  await app.seeNo(".code-list button", from.title);
  await app.seeNo(".dialog");

  await app.go("/review/counts");
  await seeCount(app, into.name, `${from.runs + into.runs}/${reviewed}`);
  await app.seeNo(`.counts td[data-code=${from.name}]`);

  await app.chord(Key.ALT, Key.ARROW_LEFT);
  await app.see(".code-detail h2", into.title);
  await app.press("z");
  await app.see(".code-list button", from.title);
  await app.chord(Key.ALT, Key.ARROW_RIGHT);
  await seeCount(app, into.name, `${into.runs}/${reviewed}`);
  await seeCount(app, from.name, `${from.runs}/${reviewed}`);

  const path = join(app.folder, "counts.tex");
  await app.chord(Key.CONTROL, "e");
  await app.see(".dialog .choice:has(:focus)", "Counts");
  await app.press(Key.ENTER);
  await app.saveFile("Export", path);
  await app.see(".toast", `the counts of ${reviewed} reviewed runs`);
  await app.seeNo(".dialog");
  const lines = readFileSync(path, "utf8").split("\n");
  for (const { title, runs } of [from, into]) {
    const isItsRow = (line) => line.includes(title) && line.includes(`${runs}/${reviewed}`);
    assert.ok(lines.some(isItsRow), `${title} has ${runs}/${reviewed} in:\n${lines.join("\n")}`);
  }
}
