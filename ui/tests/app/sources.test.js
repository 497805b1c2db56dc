import assert from "node:assert/strict";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { run, step, writeLines, writeLog } from "../support/logs.js";

test("watching and removing", async (t) => {
  const app = newApp(t);
  const folder = join(app.folder, "live");
  const log = join(folder, "log.jsonl");
  const steps = [1, 2].map((number) => step({ code: "look()", stdout: `Sighting ${number}` }));
  const { run_metadata: metadata, iterations } = run({ steps: [...steps, step({ answer: "Wren" })] });
  mkdirSync(folder);
  await app.giveKeys({ 1: "hallucination" });
  await app.start();

  await t.test("a watched log grows on screen, and its label stays put", async () => {
    await app.click(".welcome button", "Watch a folder");
    await app.chooseFile("Watch a folder", folder);
    await app.see("h1", "Waiting for a first run in live");
    writeLines(log, [metadata, iterations[0]]);
    await app.seeNo(".welcome");
    await app.click(".tabs a", "Runs");
    await app.click(".list-row", "made-up");
    await app.select("[data-section='1']", "Sighting 1");
    await app.see(".label-target", "the selection");
    await app.press("1");
    await app.see(".labels .quote", "Sighting 1");

    const [second, last] = iterations.slice(1).map((record) => `${JSON.stringify(record)}\n`);
    appendFileSync(log, second + last.slice(0, 50));
    await app.see("[data-section='2']", "Sighting 2");
    await app.see("h2", "No ending yet");
    appendFileSync(log, last.slice(50));
    await app.see("[data-section='3'] .answer", "Wren");
    await app.seeNo("h2", "No ending yet");
    assert.deepEqual(await app.texts(".labels .quote"), ["Sighting 1"]);
  });

  await t.test("the watch is taken up again at the next start", async () => {
    await app.stop();
    writeLog(join(folder, "other.jsonl"), run({ depth: 2, steps: [step({ answer: "Lark" })] }));
    await app.start();
    await app.click(".watch-status", "Watching live");
    await app.see(".source-row", "other.jsonl");
    await app.click(".watches button", "Stop watching");
    await app.seeNo(".watch-status");
  });

  await t.test("a source with a label asks before it goes, and the label comes back with it", async () => {
    await app.see(".source-row[aria-selected=true]", "log.jsonl");
    await app.press(Key.DELETE);
    await app.see(".dialog .callout", "1 label");
    await app.press(Key.ENTER);
    await app.see("h1", "1 source");
    await app.import(log);
    await app.see("h1", "Found 1 run:");
    await app.click(".tabs a", "Runs");
    await app.search("label:any");
    await app.see(".run-row", "Wren");
  });
});
