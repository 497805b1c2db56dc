import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { cutRun, writeLog } from "../support/logs.js";

test("what was shown, and what was only printed", async (t) => {
  const app = newApp(t);
  await app.fathom("import", writeLog(join(app.folder, "cut.jsonl"), cutRun()));
  await app.start();
  await app.click(".tabs a", "Runs");
  await app.click(".list-row", "cutting");

  await t.test("an output marks its cut, and the mark is no part of its text", async () => {
    await app.see(".outline-row .tag", "cut at 2,000");
    await app.click("[data-section='1'] .cut-note button", "Go to the cut");
    await app.seeOnScreen("[data-section='1'] .cut-edge");
    const [start, shown] = await app.runOn("[data-section='1'] .printed .text", "", (text) => [
      Number(text.dataset.start),
      text.firstChild.textContent.length,
    ]);
    assert.equal(start + shown, 2000);
  });

  await t.test("find says when printed words first reached a prompt", async () => {
    await app.press("f");
    await app.fill(".find-bar input", "boat 14763");
    await app.see(".find-bar .callout", "Steps 1 and 2: printed, but not shown to the model");
    await app.see(".find-bar .callout", "first reaches a prompt at step 4");
    await app.seeOnScreen("[data-section='1'] .unshown.focus", "boat 14763");
    await app.press(Key.ESCAPE);
  });

  await t.test("a prompt shows the question that dropped out", async () => {
    await app.click(".outline-row", "question dropped");
    await app.click("[data-section='4'] .callout button", "See what changed");
    await app.see(".prompt-change.dropped .box", "Which boat has the last berth?");
    assert.ok(!(await app.has(".original", "Use the REPL.")));
    await app.click(".original button", "All messages");
    await app.see(".original", "Use the REPL.");
    await app.press(Key.ESCAPE);
  });

  await t.test("a hit says that it was not shown", async () => {
    await app.go("/runs?q=14763");
    await app.see(".hit .tag", "Not shown");
    assert.equal((await app.texts(".hit .tag.caution")).length, 2);
  });
});
