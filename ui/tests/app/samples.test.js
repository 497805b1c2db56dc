import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { gate, repl, SANDBOX_PATIENCE, scriptedProvider } from "../support/provider.js";

const API_KEY = "key-made-up-for-this-test";

test("the whole job on the sample traces", async (t) => {
  const app = newApp(t);
  await app.giveKeys({ 1: "hallucination", 2: "format-collapse" });
  await app.start();

  await t.test("an empty study offers the samples", async () => {
    await app.click(".welcome button", "sample traces");
    await app.see("h1", "81 runs");
    await app.see(".matrix-cell");
    await app.click(".tabs a", "Runs");
    await app.see(".list-row .tag", "Scripted");
  });

  await t.test("each order of the table starts at its top, or where it was left", async () => {
    await app.press(Key.END);
    await app.seeOnScreen(".list-row[aria-rowindex='81'][aria-selected=true] [role=gridcell]");
    await app.click("[role=columnheader] button", "Cause");
    await app.seeOnScreen(".list-row[aria-rowindex='1'][aria-selected=true] .cause");
    await app.click("[role=columnheader] button", "Sample");
    await app.seeOnScreen(".list-row[aria-rowindex='81'][aria-selected=true] [role=gridcell]");
  });

  await t.test("the table sorts, and Compare lists what broke", async () => {
    await app.click("[role=columnheader] button", "Score");
    await app.see(".list-row[aria-rowindex='1']", "Wrong");
    await app.click("[role=columnheader] button", "Score");
    await app.see(".list-row[aria-rowindex='1']", "Right");
    await app.chord(Key.CONTROL, "3");
    await app.see("h1", "Of 27 pairs, 10 broke and 5 were fixed");
    await app.click(".list-row", "lease");
    await app.see("h1", "right at depth 1, wrong at depth 2");
    await app.click(".diff-cell", "Nested run 2.1");
    await app.see(".nested .nested .step-number", "2.1.3");
  });

  await t.test("any two runs can be picked for a diff", async () => {
    await app.search("source:budget_depth1.jsonl OR source:outage_depth1.jsonl");
    await app.see(".list-row[aria-selected=true]", "budget");
    await app.press("m");
    await app.see(".tray", "Sample budget");
    await app.press("j");
    await app.see(".list-row[aria-selected=true]", "outage");
    await app.press("m");
    await app.see(".run-head[data-side=a] .evidence", "Design");
    await app.see(".run-head[data-side=b] .evidence", "checkout");
  });

  await t.test("a hit opens inside a nested run's thinking, and back returns to the hits", async () => {
    await app.search('"Most leases" source:lease_depth2_repeat2');
    await app.click(".list-row.hit", "Step 2.1.3");
    await app.seeOnScreen("[data-section='2.1.3'] .thinking .focus", "Most leases");
    await app.chord(Key.ALT, Key.ARROW_LEFT);
    await app.see(".list-row.hit mark", "Most leases");
    await app.press(Key.ENTER);
    await app.see("[data-section='2.1.3'][aria-current=true]");
  });

  await t.test("a selection is labelled by one key, and undone by one", async () => {
    await app.select("[data-section='2.1.3']", "the standard period");
    await app.see(".label-target", "the selection");
    await app.press("1");
    await app.see(".labels .quote", "the standard period");
    assert.deepEqual(await app.texts(".text .labelled"), ["the standard period"]);
    await app.press("2");
    await app.see(".labels li", "Format collapse");
    await app.press("z");
    await app.seeNo(".labels li", "Format collapse");
    await app.press("n");
    await app.fill(".dialog textarea", `A guess, 答案错误${Key.ENTER}`);
    await app.see(".labels li", "A guess, 答案错误");
  });

  await t.test("a label from the command line appears", async () => {
    const id = await app.run(() => location.hash.match(/runs\/(\w+)/)[1]);
    await app.fathom("label", "add", id, "starved-helper", "--step", "2");
    await app.see("[data-section='2'] .tag.label", "starved-helper");
  });

  await t.test("a re-run streams, and opens beside the original", async (t) => {
    const pause = gate();
    const provider = await scriptedProvider(t, [
      ["I will look myself.", repl('print("holds 90:", "90 days" in context)')],
      ["It is ninety days.", pause, repl('answer["content"] = "90 days"\nanswer["ready"] = True')],
    ]);
    await app.click(".run-header button", "Re-run");
    await app.click(".rerun-form button", "A real model");
    await app.fill("[name=model]", "tiny");
    await app.fill("[name=endpoint]", provider.url);
    await app.fill("[name=key]", API_KEY + Key.ENTER);
    await app.see("[data-section='1'] .printed", "holds 90: True", SANDBOX_PATIENCE);
    await app.see("[data-section=end]", "It is ninety days.");
    pause.open();
    await app.see(".run-head[data-side=b] .evidence", "90 days");
    await app.see(".run-head[data-side=a] .evidence", "30 days");
    assert.equal(provider.requests[0].authorization, `Bearer ${API_KEY}`);
  });

  await t.test("a re-run can be cancelled, and keeps its steps", async (t) => {
    const provider = await scriptedProvider(t, [
      [repl('print("first", "step")')],
      ["Thinking for ever", gate()],
    ]);
    await app.click(".diff-head button", "Re-run");
    await app.click(".rerun-form button", "A real model");
    await app.fill("[name=model]", "tiny");
    await app.fill("[name=endpoint]", provider.url + Key.ENTER);
    await app.see("[data-section=end]", "Thinking for ever", SANDBOX_PATIENCE);
    await app.click(".run-header button", "Cancel the re-run");
    await app.see("[data-section=end]", "cancelled");
    await app.see("[data-section='1'] .printed", "first step");
  });

  await t.test("after a restart the label is found, and the key is nowhere", async () => {
    await app.stop();
    for (const file of readdirSync(app.folder, { recursive: true, withFileTypes: true })) {
      if (file.isFile())
        assert.ok(!readFileSync(join(file.parentPath, file.name)).includes(API_KEY), file.name);
    }
    await app.start();
    await app.see("h1", "83 runs");
    await app.click(".tabs a", "Runs");
    await app.search("label:hallucination sample:lease");
    await app.see("h1", "1 of 83 runs");
    await app.click(".list-row", "lease");
    await app.see(".labels li", "A guess, 答案错误");
    await app.click(".labels li .link", "step 2.1.3");
    await app.seeOnScreen(".labelled.focus", "the standard period");
  });
});
