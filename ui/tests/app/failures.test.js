import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { writeExperiment } from "../support/experiment.js";
import { writeLines } from "../support/logs.js";

/** One sample with no logs, repeated at two depths. Most repeats are right at both. */
const repeats = Array.from({ length: 10 }, (_, at) => {
  const score = Number(at < 8);
  return { id: "q", dataset: "quiz", depth: at < 5 ? 1 : 2, seed: at % 5, answer: score ? "4" : "9", score };
});

test("why runs failed", async (t) => {
  const app = newApp(t);
  const quiz = writeLines(join(app.folder, "quiz.jsonl"), repeats);
  await app.fathom("import", writeExperiment(join(app.folder, "doors")), quiz);
  const idOf = async (query) => (await app.fathom("runs", query))[0].id;
  const [right, wrong] = [await idOf("sample:north depth:1"), await idOf("sample:north depth:2")];
  await app.start();

  await t.test("the overview counts causes by depth, and says why others are unexplained", async () => {
    await app.seeOnScreen(".why-failed h2", "Why 3 runs failed");
    await app.see(".failure-row.unexplained", "No steps were logged");
    assert.deepEqual(await app.texts(".failure-table thead .amount"), ["Depth 1", "Depth 2"]);
    assert.deepEqual(await app.texts(".failure-row.unexplained td"), ["2", "0", "2"]);
    await app.see(".habits-panel", "Too few pairs to tell");
  });

  await t.test("a cause opens as a queue, where one key confirms it", async () => {
    await app.click(".failure-row button", "Starved helper");
    await app.see(".queue .cause-line", "Suggested by a rule");
    await app.press("v");
    await app.see(".cause-line", "Confirmed by");
    await app.go("/overview");
    await app.see(".why-basis", "confirmed");
    await app.click(".failure-row button", "Starved helper");
    await app.see(".queue-bar", "1 reviewed");
    await app.press("z");
    await app.see(".cause-line", "Suggested by a rule");
    await app.press(Key.ESCAPE);
    await app.see(".new-queue");
    assert.equal((await app.texts("h3[title='cause:starved-helper']")).length, 1);
  });

  await t.test("a blind queue does not show it", async () => {
    await app.go("/review?q=cause:any");
    await app.click(".new-queue [type=checkbox]");
    await app.click(".new-queue .primary");
    await app.see(".queue .transcript");
    await app.seeNo(".cause-line");
  });

  await t.test("Compare says why samples broke, and counts the repeats of one sample", async () => {
    await app.go("/compare?a=depth:1+dataset:doors&b=depth:2+dataset:doors");
    await app.see(".reasons", "Why 1 broke");
    await app.see(".reasons dd", "Starved helper 1");
    await app.go("/compare?a=depth:1+dataset:quiz&b=depth:2+dataset:quiz");
    await app.see(".compare-summary", "3 right in 5 runs, against 5 in 5");
    await app.seeNo(".pair-filters button", "Broke");
  });

  await t.test("it heads the diff, where a click rejects it", async () => {
    await app.go(`/compare/${right}/${wrong}`);
    await app.click("[data-side=b] .cause-line button", "Reject");
    await app.seeNo("[data-side=b] .cause-line", "Starved helper");
    await app.go("/runs?q=cause:none");
    await app.see(".flags-cell", "No cause found");
  });
});
