import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { run, step, writeLines, writeLog } from "../support/logs.js";

/** Samples 1 to 10 get a note. Of the rest, the even ones also hand in a wrapper. */
const NOTES = [
  "Hands in the wrapper",
  "Dithers for three turns",
  "A wrapper in place of the city",
  "Dithering again",
  "Only the <b>wrapper</b> comes back",
  "Dithers, then guesses",
  "The wrapper is never unpacked",
  "More dithering",
  "Slow to start",
  "It dithered",
];
const WRAPPED = [1, 3, 5, 7, 12, 14, 16];

async function importRuns(app) {
  const folder = join(app.folder, "doors");
  mkdirSync(folder);
  const rows = Array.from({ length: 18 }, (_, index) => {
    const id = index + 1;
    const context = `The keeper of door ${id} lives in Lisbon.`;
    const answer = WRAPPED.includes(id) ? "FINAL_VAR(city)" : id <= 10 ? "Porto" : "Lisbon";
    const talk = answer === "Porto" ? ["I will look.", "Let me look.", "Looking next."] : [];
    const steps = [
      step({ code: "print(context)", stdout: context, locals: { context } }),
      ...talk.map((message) => step({ message })),
      step({ message: "That settles it.", answer }),
    ];
    const log = run({ depth: 1, question: `Who keeps door ${id}?`, steps });
    const trace_path = writeLog(join(folder, `${id}.jsonl`), log);
    return {
      id,
      dataset: "doors",
      answer,
      expected: "Lisbon",
      score: Number(answer === "Lisbon"),
      trace_path,
    };
  });
  writeLines(join(folder, "results.jsonl"), rows);
  await app.fathom("import", folder);
}

async function labelsIn(app) {
  const path = join(app.folder, "labels.jsonl");
  await app.fathom("export", "jsonl", "--what", "labels", "-o", path);
  return readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
}

const samplesWith = (labels, code) =>
  labels.flatMap((it) => (it.code === code ? Number(it.sample) : [])).sort((a, b) => a - b);

test("notes become codes, the rest is found, and the table is exported", async (t) => {
  const app = newApp(t);
  await importRuns(app);
  await app.start();

  await t.test("ten runs get a note by keyboard, and nothing counts yet", async () => {
    await app.see(".tabs");
    await app.chord(Key.CONTROL, "4");
    await app.see(".new-queue", "match");
    await app.press(Key.ENTER);
    for (const [index, text] of NOTES.entries()) {
      await app.see(".run-header h1", `door ${index + 1}?`);
      await app.press("n", text, Key.ENTER);
      await app.see(".notes li", text);
      await app.press(Key.ARROW_RIGHT);
    }
    assert.deepEqual(await app.fathom("runs", "is:reviewed"), []);
  });

  await t.test("two suggested groups become codes", async () => {
    await app.command("Go to Notes");
    await app.see(".board-bar", "10 notes on 10 runs");
    assert.deepEqual(await app.texts(".of-group h2"), ["These 5 look alike", "These 4 look alike"]);
    await app.press(Key.ARROW_RIGHT, "+");
    await app.see(".dialog", "A code for 5 notes");
    await app.press("Dithers", Key.ENTER);
    await app.see(".of-code h2", "1 Dithers · 5");
    await app.see(".of-group .note-card:focus");
    await app.press("+");
    await app.see(".dialog", "A code for 4 notes");
    await app.press(Key.ENTER);
    await app.see(".of-code h2", "2 Wrapper · 4");
    await app.see(".note-card", "<b>wrapper</b>");
  });

  await t.test("a note feeds two codes, and that is undone", async () => {
    await app.press(Key.ARROW_LEFT);
    await app.see(".note-card:focus", "Slow to start");
    await app.press("1");
    await app.see(".of-code .note-card:focus");
    await app.press("2");
    await app.see(".of-code .note-card .tag", "Wrapper");
    await app.press("z", "z");
    await app.see(".of-loose .note-card", "Slow to start");
  });

  await t.test("three more are found", async () => {
    await app.press(Key.ARROW_RIGHT, "jjjjjj");
    await app.see(".note-card:focus", "wrapper");
    await app.press("f");
    for (const yes of [4, 5, 6]) {
      await app.see(".find-rest:focus", `from ${yes} yes`);
      await app.press("y");
    }
    await app.see(".find-rest", "from 7 yes");
    assert.deepEqual(samplesWith(await labelsIn(app), "wrapper"), WRAPPED);
  });

  await t.test("the table's counts are those of the exported labels", async () => {
    await app.command("Go to Counts");
    await app.see(".counts td[data-code=wrapper]");
    await app.press("e");
    await app.see(".dialog [name=codes][value=wrapper]");
    await app.press(Key.ENTER);
    const path = join(app.folder, "counts.tex");
    await app.saveFile("Export", path);
    const labels = await labelsIn(app);
    const rows = [...readFileSync(path, "utf8").matchAll(/^(Dithers|Wrapper)[^&]*& (\d+) \\\\$/gm)];
    assert.deepEqual(
      rows.map(([, title, count]) => [title, Number(count)]),
      ["Wrapper", "Dithers"].map((title) => [title, new Set(samplesWith(labels, title.toLowerCase())).size]),
    );
  });

  await t.test("a note is dragged into a code", async () => {
    await app.go("/review/notes");
    await app.see(".of-loose .note-card");
    const { tab } = app.driver;
    await tab.locator(".of-loose .note-card .text").hover();
    await tab.mouse.down();
    const { x, y } = await tab.locator(".of-code h2").first().boundingBox();
    await tab.mouse.move(x + 20, y + 5, { steps: 4 });
    await app.see(".of-code.over");
    await tab.mouse.up();
    await app.see(".of-code h2", "Dithers · 6");
  });
});
