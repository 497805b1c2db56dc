import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp, ROOT } from "../support/app.js";

const JAVASCRIPT_STEPS = join(ROOT, "../shared/experiments/javascript-steps");

const roleOf = (field) => `select[aria-label='Read ${field} as']`;

/** Two arms of four samples in a home-made format, with two possible scores, among other files. */
function writeExperiment(parent) {
  const folder = join(parent, "lanterns");
  mkdirSync(join(folder, "notes"), { recursive: true });
  const write = (name, text) => writeFileSync(join(folder, name), text);
  for (const [arm, right] of Object.entries({ direct: 1, recursive: 3 })) {
    const results = [0, 1, 2, 3].map((at) => ({
      task_id: `shed-${at}`,
      question: `How many lanterns are in shed ${at}?`,
      prediction: `${at < right ? 20 + at : 7} lanterns`,
      expected: `${20 + at} lanterns`,
      exact_match: at < right ? 1 : 0,
      f1: at < right ? 1 : 0.5,
      second_look: `Perhaps ${30 + at}`,
    }));
    write(`${arm}.json`, JSON.stringify({ results }));
  }
  write("votes.csv", "Case;Bird;Feathers\nq1;Kite;2,5\nq2;Tern;5\n");
  for (const name of ["plan.md", "todo.md", "plot.py"]) write(`notes/${name}`, "Count the lanterns.\n");
  return folder;
}

test("the import's screen", async (t) => {
  const app = newApp(t);
  const folder = writeExperiment(app.folder);
  const seeScores = (...scores) =>
    app.until(
      `the scores ${scores}`,
      async () => `${await app.texts(".found-conditions b")}` === `${scores}`,
    );
  const answer = async () => (await app.fathom("runs", "sample:shed-0", "source:direct.json"))[0].answer;
  // The preview shows a mapping before the files have been read again.
  const seeAnswer = (text) => app.until(`the answer "${text}"`, async () => (await answer()) === text);
  await app.start();
  await app.import(folder);

  await t.test("it leads with the conditions, and folds what does not matter", async () => {
    await app.see("h1", "Found 8 runs: 4 samples under 2 conditions");
    await app.see(".file-kinds button", "8 result rows");
    await app.see(".fold", "3 other files");
    await app.seeNo("main", "plan.md");
    assert.deepEqual(await app.texts(".file-kinds .tag.caution"), ["Not read"]);
  });

  await t.test("a question stays open among the sources, and takes one click", async () => {
    await app.see(".questions", "Which is the score?");
    await app.click("a.button", "All sources");
    await app.click(".questions button", "f1");
    await app.seeNo(".questions");
    await app.chord(Key.ALT, Key.ARROW_LEFT);
    await seeScores("62.5%", "87.5%");
  });

  await t.test("correcting a field's role changes the runs", async () => {
    await app.see(".run-preview dd", "20 lanterns");
    await app.choose(roleOf("second_look"), "answer");
    await app.see(".run-preview dd", "Perhaps 30");
    await seeAnswer("Perhaps 30");
    await app.choose(roleOf("exact_match"), "score");
    await seeScores("25.0%", "75.0%");
  });

  await t.test("the mapping is saved beside the files", async () => {
    const file = join(folder, "fathom-mapping.json");
    await app.click("button", "Save as a mapping file");
    assert.equal(await app.saveFile("Save the mapping", file), "fathom-mapping.json");
    await app.see(".toast", "Wrote fathom-mapping.json");
    const [{ runs, answer, score }] = JSON.parse(readFileSync(file, "utf8"));
    assert.deepEqual([runs, answer, score], ["results", "second_look", "exact_match"]);
  });

  await t.test("going back to Fathom's reading opens the question again", async () => {
    await app.click(".reading button", "Let Fathom work it out");
    await app.see(".questions", "Which is the score?");
    await seeAnswer("20 lanterns");
  });

  await t.test("two conditions can be called repeats, and parted again", async () => {
    await app.click(".found-conditions button", "Count them as repeats");
    await app.click("[role=menuitem]", "file");
    await app.see("h1", "4 samples under 1 condition");
    await app.click(".found-conditions button", "They are conditions");
    await app.see("h1", "4 samples under 2 conditions");
  });

  await t.test(
    "a skipped file can be given roles or left out, and the next like it is read unasked",
    async () => {
      await app.click(".file-kinds button", "May hold runs");
      await app.choose(roleOf("Bird"), "answer");
      await app.see("h1", "Found 10 runs");
      await app.choose(roleOf("Feathers"), "score");
      await app.fill("[name=out-of]", `5${Key.ENTER}`);
      await app.see(".run-preview .tag", "0.50");
      const places = await app.texts("select[name=runs] option");
      await app.choose(
        "select[name=runs]",
        places.findIndex((it) => it.startsWith("Nothing here")),
      );
      await app.see("h1", "Found 8 runs");
      await app.see(".file-kinds button", "Left out by you");
      await app.choose(roleOf("Bird"), "answer");
      await app.see("h1", "Found 10 runs");
      const next = join(app.folder, "april.csv");
      writeFileSync(next, "Case;Bird;Feathers\nq3;Gull;5\n");
      await app.import(next);
      await app.see("h1", "Found 1 run:");
      await app.see(".run-preview dd", "Gull");
    },
  );
});

const skip = !existsSync(JAVASCRIPT_STEPS) && "needs ../shared/experiments";

test("the main job on a home-made format", { skip }, async (t) => {
  const app = newApp(t);
  await app.giveKeys({ 1: "hallucination" });
  await app.start();
  await app.import(JAVASCRIPT_STEPS);
  await app.see("h1", "Found 80 runs: 20 samples under 4 conditions");
  assert.deepEqual((await app.texts(".found-conditions b")).sort(), ["40.0%", "45.0%", "50.0%", "65.0%"]);
  await app.leaveImport();

  await app.click(".condition-change", "broke");
  await app.click(".list-row", "Broke");
  await app.see(".run-head[data-side=a] .tag.right");
  await app.see(".run-head[data-side=b] .tag.wrong");
  await app.click("button.diff-cell[data-side=b]");
  await app.press("1");
  await app.see("[data-side=b] .tag.label");
  const [label, ...others] = await app.fathom("label", "list");
  assert.deepEqual(others, []);
  assert.match(label.step, /^\d+$/);
  assert.equal((await app.fathom("show", label.run)).score, 0);
});
