import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";

const ROWS = [
  "q1,Wren,Wren,1,start,0.9,calm",
  "q2,Lark,Kite,0,end,0.25,<b>squall</b>",
  "q3,Tern,Tern,1,end,0.5,calm",
  "q4,Gull,Rook,0,start,0.75,calm",
];

test("the user's own fields, and a table that is written again", async (t) => {
  const app = newApp(t);
  const table = join(app.folder, "results.csv");
  const save = (rows) =>
    writeFileSync(table, `id,prediction,gold,score,needle_at,overlap,weather\n${rows.join("\n")}\n`);
  const samples = (wanted) =>
    app.until(wanted, async () => (await app.texts(".list-row .sample")).join(" ") === wanted);
  save(ROWS);
  await app.fathom("import", table);
  await app.start();

  await t.test("a field is a column that sorts", async () => {
    await app.go("/runs");
    await app.click("button", "Columns");
    await app.click("[role=menuitemcheckbox]", "overlap");
    await app.press(Key.ESCAPE);
    await app.click(".list-head button", "overlap");
    await samples("q2 q3 q4 q1");
    assert.deepEqual(await app.texts(".list-row .own-field"), ["0.250", "0.500", "0.750", "0.900"]);
  });

  await t.test("the search box completes a field, and names the nearest to a slip", async () => {
    await app.chord(Key.CONTROL, "k");
    await app.press("needle");
    await app.click("[cmdk-item]", "needle_at:");
    await app.click("[cmdk-item]", "needle_at:end");
    await app.press(Key.ENTER);
    await samples("q2 q3");
    await app.search("wether:calm");
    await app.see(".notice", "The nearest: weather");
  });

  await t.test("a value is found as text, and its run shows its fields", async () => {
    await app.search("squall");
    await app.click(".list-row.hit", "weather: <b>squall</b>");
    await app.see(".run-fields dd", "<b>squall</b>");
  });

  await t.test("a field splits the conditions", async () => {
    await app.go("/overview");
    await app.click("button", "Conditions");
    await app.click(".condition-keys label", "weather");
    await app.see(".conditions", "which makes 2 conditions");
    await app.click(".dialog button", "Done");
  });

  await t.test("a field is the score until that is undone", async () => {
    const scores = async () => (await app.fathom("runs")).map((run) => run.score);
    await app.go("/overview/scores");
    await app.click(".score-fields button", "overlap");
    await app.see(".score-fields [aria-pressed=true]", "overlap");
    await app.until("the new scores", async () => (await scores()).join() === "0.9,0.25,0.5,0.75");
    await app.click(".score-fields button", "Undo");
    await app.seeNo(".score-fields button", "Undo");
    await app.until("the logged scores", async () => (await scores()).join() === "1,0,1,0");
  });

  await t.test(
    "reading again asks before it drops a run, and a replaced run leads to its successor",
    async () => {
      save([ROWS[2], "q2,Kite,Kite,1,end,1,calm", ROWS[0]]);
      await app.go("/sources");
      await app.click("button", "Read 1 changed again");
      await app.see(".dialog-title", "Drop 1 run that nothing replaces?");
      await app.press(Key.ENTER);
      await app.click(".source-row button", "1 replaced");
      await app.click(".list-row", "Lark");
      await app.click(".callout.replaced a", "Open the newer run");
      await app.seeNo(".callout.replaced");
      await app.see(".run-answers code", "Kite");
      assert.equal((await app.fathom("runs")).length, 4);

      await app.go("/sources");
      await app.click(".source-row button", "1 left over");
      await app.click(".dialog button", "Drop");
      await app.seeNo(".source-row button", "left over");
      assert.equal((await app.fathom("runs")).length, 3);
    },
  );
});
