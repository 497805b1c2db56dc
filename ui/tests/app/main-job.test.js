import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { writeExperiment } from "../support/experiment.js";

test("the main job: find why a run fails, label and count, and show someone", async (t) => {
  const app = newApp(t);
  const folder = writeExperiment(join(app.folder, "doors"));
  await app.giveKeys({ 6: "starved-helper" });
  await app.start();

  await t.test("a folder is imported", async () => {
    await app.click(".welcome button", "Choose a folder");
    await app.chooseFile("Import a folder", folder);
    await app.see("h1", "Found 6 runs: 3 samples under 2 conditions");
    await app.leaveImport();
    await app.see(".matrix-cell");
  });

  await t.test("the pair that broke shows where its runs part", async () => {
    await app.click(".condition-change", "1 broke");
    await app.click(".list-row", "north");
    await app.see("h1", "right at depth 1, wrong at depth 2");
    assert.deepEqual(await app.texts(".parting + * .step-number"), ["2", "2"]);
  });

  await t.test("that step gets a label and a note", async () => {
    await app.click(".parting + * button.diff-cell[data-side=b]");
    await app.press("6");
    await app.see("[data-side=b] .tag.label", "starved-helper");
    await app.press("n");
    await app.fill(".dialog textarea", `The f is missing, 答案错误${Key.ENTER}`);
    await app.seeNo(".dialog");
    const [{ code, step, note }, ...others] = await app.fathom("label", "list", "sample:north", "depth:2");
    assert.deepEqual([code, step, note, others], ["starved-helper", "2", "The f is missing, 答案错误", []]);
  });

  await t.test("the diff becomes a story, which is saved as a page", async () => {
    await app.chord(Key.SHIFT, "t");
    await app.see(".story-frame h1");
    await app.chord(Key.SHIFT, "x");
    await app.click(".dialog button", "Save…");
    const file = join(app.folder, "story.html");
    await app.see(".toast", `Saved ${await app.saveFile("Export", file)}`);
    assert.match(readFileSync(file, "utf8"), /Who keeps the north one of the doors\?/);
  });

  await t.test("after a restart, the label is counted and its count opens its run", async () => {
    await app.stop();
    await app.start();
    await app.click(".tabs a", "Review");
    await app.click(".views a", "Counts");
    await app.click(".counts td[data-code=starved-helper] a", "1/1");
    await app.see("h1", "1 of 6 runs");
    await app.click(".list-row", "north");
    await app.see(".labels li", "The f is missing");
  });
});
