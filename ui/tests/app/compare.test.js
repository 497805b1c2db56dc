import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { run, step, writeLog } from "../support/logs.js";

/** Each sample's scores at depth 1 and at depth 2, one for each repeat. */
const SCORES = {
  ash: [[1], [0]],
  birch: [[1], [0]],
  cedar: [[1, 1, 0], [0]],
  elm: [[0], [1]],
  fir: [[1], [1]],
  oak: [[0], [0]],
  yew: [[1], []],
};

function writeResults(folder) {
  let seconds = 0;
  const rows = Object.entries(SCORES).flatMap(([sample, depths]) =>
    depths.flatMap((scores, index) =>
      scores.map((score) => {
        // Oak's answer is right though its logged score is 0.
        const answer = score || sample === "oak" ? `${sample}-leaf` : "moss";
        return [sample, "trees", "made-up", index + 1, `${sample}-leaf`, answer, score, ++seconds, 1000, 100];
      }),
    ),
  );
  const header =
    "sample_id,dataset,model,depth,expected,answer,score,execution_time,input_tokens,output_tokens";
  const path = join(folder, "results.csv");
  writeFileSync(path, [header, ...rows, ""].join("\n"));
  return path;
}

test("comparing and correcting", async (t) => {
  const app = newApp(t);
  await app.fathom("import", writeResults(app.folder));
  await app.start();
  await app.click(".tabs a", "Runs");
  await app.see("h1", "15 runs");

  const pick = async (title, typed, item) => {
    await app.see(".dialog-title", title);
    await app.fill(".chooser input", typed);
    await app.see(".chooser [data-selected=true]", item);
    await app.press(Key.ENTER);
  };
  const openComparison = async () => {
    await app.click(".tabs a", "Compare");
    await app.click(".natural a", "Depth 2");
  };
  const answerToast = async (answer) => {
    await app.see(".toast[data-mounted=true] button", answer);
    // A click misses a toast that is still sliding in.
    await app.until("the toast to rest", () =>
      app.run(() => document.querySelector(".toast").getAnimations().length === 0),
    );
    await app.click(".toast button", answer);
  };
  const seeCounts = async (...counts) => {
    for (const count of counts) await app.see(".pair-filters button", count);
  };

  await t.test("one side is a condition and the other a query, and they swap", async () => {
    await app.click(".tabs a", "Compare");
    await app.see(".natural a", "3 broke");
    await app.press("a");
    await pick("baseline", "depth 1", "Depth 1");
    await pick("side to compare", "depth:2", "6 runs");
    await app.see("h1", "Depth 2 scores 27.8 points lower than Depth 1");
    await app.see(".difference", "−27.8 points 95% interval");
    await app.see(".setting-differences", "1 → 2");
    await seeCounts("Broke 3", "Fixed 1", "Same 2", "Unpaired 1");
    await app.press("s");
    await seeCounts("Broke 1", "Fixed 3");
    await app.press("s");
    await seeCounts("Broke 3");
  });

  await t.test("the diffs of the broken pairs follow one another", async () => {
    await app.press("v");
    await app.seeNo(".pair-row", "elm");
    await app.see(".list-row", "cedar");
    const samples = await app.texts(".list-row h3");
    assert.deepEqual(samples.toSorted(), ["Sample ash", "Sample birch", "Sample cedar"]);
    await app.press(Key.ENTER);
    for (const [index, sample] of samples.entries()) {
      await app.see("h1", sample);
      await app.see(".stepper", `Pair ${index + 1} of 3 that broke`);
      await app.press("]");
    }
    await app.press(Key.ESCAPE);
    await app.see(".pair-filters [aria-pressed=true]", "Broke");
    await app.see(".list-row[aria-selected=true]", samples[2]);
  });

  await t.test("repeats lead to their runs", async () => {
    await app.click(".repeats-tag", "2/3");
    await app.see("h1", "3 of 15 runs");
  });

  await t.test(
    "a setting of many runs is corrected, and the comparison follows until it is undone",
    async () => {
      await app.search("depth:2 score:0");
      await app.click(".screen-head button", "Correct");
      await app.fill("[name=setting]", "depth");
      await app.see(".dialog .primary", "Correct 4 runs");
      await app.fill("[name=value]", `deep${Key.ENTER}`);
      await app.see(".dialog [role=alert]", "whole number");
      await app.fill("[name=value]", `3${Key.ENTER}`);
      await app.see(".toast", "of 4 runs is 3");
      await app.click(".notice a", "Show all");
      await app.see(".list-row .tag", "Corrected");
      await openComparison();
      await seeCounts("Broke 0", "Fixed 1", "Same 1");
      await app.chord(Key.SHIFT, "z");
      await seeCounts("Broke 3", "Fixed 1", "Same 2");
      await answerToast("Restore");
      await seeCounts("Broke 0");
      await app.command("Go to Corrections");
      await app.click(".correction-row button", "Undo");
      await app.see("h1", "Nothing has been corrected");
    },
  );

  await t.test("a run is paired with one found by search, and the toast undoes it", async () => {
    await app.click(".tabs a", "Runs");
    await app.search("sample:ash depth:2");
    await app.click(".list-row", "ash");
    await app.click(".inspector button", "Details");
    await app.click(".correct-links button", "the pair");
    await pick("Correct sample ash", "sample:yew", "Sample yew");
    await app.press(Key.ENTER);
    await app.see(".run-header .tag", "Corrected");
    await app.see(".toast", "Paired 1 run");
    await answerToast("Undo");
    await app.seeNo(".run-header .tag", "Corrected");
  });

  await t.test("a disputed score shows in Scores and in its run", async () => {
    await app.command("Go to Scores");
    await app.see("h2", "disagree on 2 runs");
    await app.click(".scorers button", "Add to the table");
    await app.click("[aria-label='Use key-terms:0.5']");
    await app.see(".scorers tr", "Your choice");
    await app.click(".list-row", "oak");
    await app.see(".dispute", "key-terms:0.5");
    await app.see(".run-header .tag", "Wrong");
  });

  await t.test("a missing price is added, gives a cost, and is removed", async () => {
    await openComparison();
    await seeCounts("Broke 3");
    await app.click(".caveats a", "missing prices");
    await app.click(".unpriced button", "made-up");
    await app.fill("[name=input]", "100");
    await app.fill("[name=output]", `1000${Key.ENTER}`);
    await app.seeNo(".unpriced");
    await openComparison();
    await app.see(".sides tr", "est. $1.80est. $1.20");
    await app.command("Go to Prices");
    await app.see(".list-row[aria-selected=true]", "made-up");
    await app.press(Key.DELETE);
    await app.see(".unpriced", "made-up");
  });
});

test("a log is joined to a result row, and separated again", async (t) => {
  const app = newApp(t);
  const log = writeLog(
    join(app.folder, "log.jsonl"),
    run({ model: "other", steps: [step({ answer: "bark" })] }),
  );
  await app.fathom("import", writeResults(app.folder), log);
  await app.start();
  await app.click(".tabs a", "Runs");
  await app.search("is:log");
  await app.click(".list-row", "bark");
  await app.see(".run-header .tag", "Not scored");
  await app.chord(Key.SHIFT, "c");
  await app.click(".dialog .segmented button", "The join");
  await app.see(".run-chooser h3");
  await app.press("sample:yew");
  await app.see(".chooser [data-selected=true]", "Sample yew");
  await app.press(Key.ENTER, Key.ENTER);
  await app.see(".run-header .tag", "Right");

  await app.click(".tabs a", "Runs");
  await app.click(".screen-head button", "Correct");
  await app.click(".dialog .segmented button", "The join");
  await app.click(".chooser [cmdk-item]", "None");
  await app.click(".dialog .primary", "Correct 1 log");
  await app.see("h1", "16 runs");
});
