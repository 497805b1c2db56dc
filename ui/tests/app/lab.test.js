import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp, ROOT } from "../support/app.js";
import { gate, repl, SANDBOX_PATIENCE, scriptedProvider } from "../support/provider.js";

test("the lab", async (t) => {
  const app = newApp(t);
  await app.fathom("import", join(ROOT, "sample-traces/logs/lease_depth1.jsonl"));
  const [original] = await app.fathom("runs");
  await app.start();
  const useModel = async (provider) => {
    await app.fill("[name=endpoint]", provider.url);
    await app.fill("[name=model]", "tiny");
  };

  await t.test("a fork replays the earlier step, runs the edit, and shows a live line", async (t) => {
    const pause = gate();
    const provider = await scriptedProvider(t, [
      [pause, repl('answer["content"] = "90 days"\nanswer["ready"] = True')],
    ]);
    await app.go(`/runs/${original.id}?at=2`);
    await app.click("[data-section='2'] button", "Fork");
    await app.click(".fork button", "Edit its code");
    await app.fill(".fork-editor textarea", "print('edited', len(context))");
    await app.click(".rerun-form button", "A real model");
    await app.fill("[name=endpoint]", provider.url);
    await app.click("button", "List models");
    await app.click(".model-offers button", "tiny");
    await app.see(".lab-preview", "nothing leaves this machine");
    assert.equal(provider.requests.length, 0);
    await app.click(".dialog .primary", "Start");
    await app.see("[data-section='2'] .printed", "edited", SANDBOX_PATIENCE);
    await app.see("[data-section='1'] h2", "(replayed)");
    await app.see(".status-line", "no answer yet");
    pause.open();
    await app.see(".run-head[data-side=b] .evidence", "90 days");
    assert.equal(provider.requests.length, 1);
  });

  await t.test("a new question about a file is answered by a vote", async (t) => {
    const provider = await scriptedProvider(t, (_, count) => [`Answer: ${count === 0 ? "Lark" : "Wren"}`]);
    const file = join(app.folder, "harbour.txt");
    writeFileSync(file, "The Lark left at noon. The Wren left at dusk.");
    await app.click(".top-bar button", "Import");
    await app.click("[role=menuitem]", "Run a new question");
    await useModel(provider);
    await app.fill("[name=question]", "Which ship left last?");
    await app.fill("[name=expected]", "Wren");
    await app.choose("[name=strategy]", "vote");
    await app.fill("[name=context]", file + Key.ENTER);
    await app.see(".confidence", "80%");
    await app.see(".run-header .tag.right");
  });

  await t.test("a sweep outlasts a crash, and waits to be resumed", async (t) => {
    const isHeld = (count) => count === 2 || count === 3;
    const provider = await scriptedProvider(t, (_, count) => [isHeld(count) ? gate() : "Answer: 90 days"]);
    await app.go(`/runs/${original.id}`);
    await app.click(".run-header button", "Re-run");
    await app.click(".rerun-form button", "A real model");
    await useModel(provider);
    await app.choose("[name=strategy]", "plain");
    await app.fill("[name=repeats]", "4");
    await app.see(".lab-preview", "4 runs");
    await app.click(".dialog .primary", "Start the sweep");
    await app.see(".sweep", "2 of 4 runs");
    await app.until("the last two calls", () => provider.requests.length === 4);
    await app.kill();
    await app.start();
    await app.see(".sweep-status", "is paused");
    assert.equal(provider.requests.length, 4);
    await app.click(".sweep-status button", "Show");
    await app.click(".sweep button", "Resume");
    await app.see(".sweep", "Ended · 4 of 4 runs");
    await app.click(".sweep a", "Repeats");
    await app.see("main", "tiny");
  });
});

test("the page and the terminal write at once", async (t) => {
  const app = newApp(t);
  await app.fathom("import", join(ROOT, "sample-traces/logs/lease_depth1.jsonl"));
  const [{ id }] = await app.fathom("runs");
  await app.giveKeys({ 1: "hallucination", 2: "format-collapse", 3: "lost-answer" });
  await app.start();
  await app.go(`/runs/${id}`);
  await app.see("[data-section='1']");
  const notes = Array.from({ length: 8 }, (_, number) => `From the terminal ${number}`);
  const terminal = Promise.all([
    app.fathom("import", join(ROOT, "sample-traces")),
    ...notes.map((note) => app.fathom("label", "add", id, "stall", "--author", "script", "--note", note)),
  ]);
  for (const key of "123") await app.press(key);
  await terminal;
  await app.until("every label", async () => (await app.texts(".labels li")).length === notes.length + 3);
  assert.equal((await app.fathom("label", "list")).length, notes.length + 3);
  assert.equal((await app.fathom("runs")).length, 81);
});
