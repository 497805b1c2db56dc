import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { writeLines } from "../support/logs.js";

const FIRST_CUT_OFF = 230;
const CURSOR = ".matrix-grid:focus [aria-selected=true]";

const row = (dataset, depth, id, score, more) => ({
  id: String(id),
  dataset,
  model: "made-up",
  depth,
  answer: score ? `answer ${id}` : `The answer to ${id} is`,
  expected: `answer ${id}`,
  score,
  execution_time: 10 + (id % 7),
  input_tokens: 1000 + id,
  output_tokens: 20 + id,
  ...more,
});
const each = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

/** Enough datasets to scroll down, of which the last has its cut-off answers on a late page. */
const rows = [1, 2].flatMap((depth) => [
  ...each(7, (set) => each(4, (id) => row(`easy-${set}`, depth, id, 1))),
  ...each(3, (repeat) => each(2, (id) => row("quiz", depth, id, id === 0 || repeat > 0 ? 1 : 0, { repeat }))),
  ...each(260, (id) =>
    depth === 2 && id >= FIRST_CUT_OFF
      ? row("wide", 2, id, 0, { output_tokens: 512 })
      : row("wide", depth, id, 1),
  ),
]);

test("the overview", async (t) => {
  const app = newApp(t);
  await app.fathom("import", writeLines(join(app.folder, "results.jsonl"), rows));
  await app.start();
  const back = () => app.chord(Key.ALT, Key.ARROW_LEFT);
  const cursorOn = (sample) => `${CURSOR}[aria-label^='Sample ${sample}. Depth 2']`;
  const scroll = () =>
    app.run(() => [
      document.querySelector(".matrix-body").scrollTop,
      document.querySelector(".matrix-grid:focus").scrollLeft,
    ]);

  await t.test("a finding leads to a cell, the cell to its diff, and Back to both", async () => {
    await app.click(".finding h2 button", "cut");
    await app.seeOnScreen(`${cursorOn(FIRST_CUT_OFF)}.highlighted .wrong.changed`);
    await app.press(Key.ARROW_RIGHT);
    await app.see(cursorOn(FIRST_CUT_OFF + 1));
    await app.see(".tip", "Broke");
    const left = await scroll();
    assert.ok(left.every((pixels) => pixels > 0));

    await app.press(Key.ENTER);
    await app.see("h1", `Sample ${FIRST_CUT_OFF + 1}: right at depth 1, wrong at depth 2`);
    await back();
    await app.see(".finding.selected", "512");
    await app.seeOnScreen(`${cursorOn(FIRST_CUT_OFF + 1)} .square`);
    assert.deepEqual(await scroll(), left);
  });

  await t.test("a finding leads to its runs, and Back to its link", async () => {
    await app.click(".finding.selected a", "See the 30 runs");
    await app.see(".list-row", "wide");
    await app.see("h1", "30 of");
    await back();
    await app.see(".finding.selected a:focus", "See the 30 runs");
  });

  await t.test("filters narrow the samples, and Esc lets go of the finding", async () => {
    await app.click(".matrix-head button", "Highlighted");
    await app.see(".matrix-count", "30 of 260 samples");
    assert.equal((await app.texts(".matrix-group")).length, 1);
    await app.press(Key.ARROW_RIGHT);
    await app.see(".tip");
    await app.press(Key.ESCAPE);
    await app.seeNo(".finding.selected");
    await app.see(".matrix-group", "easy-0");
  });

  await t.test("a search scopes it, and a repeated cell opens its runs", async () => {
    await app.search("dataset:quiz");
    await app.see("h1", "12 of");
    await app.click(".matrix-cell", "2/3");
    await app.see("h1", "3 of");
    await back();
  });

  await t.test(
    "the table of conditions leads to a comparison, against a baseline of one's choosing",
    async () => {
      await app.see(".conditions-table th", "Depth");
      await app.see(".condition-change", "vs Depth 1");
      await app.click("[aria-label='Make Depth 2 the baseline']");
      await app.click(".condition-change", "vs Depth 2");
      await app.see("[data-picker=a]", "Depth 2");
      await back();
      await app.click(".conditions-panel button", "Let Fathom choose");
      await app.see(".condition-change", "vs Depth 1");
    },
  );

  await t.test("repeats follow the threshold", async () => {
    await app.click(".views a", "Repeats");
    await app.see(".repeats-table td", "1 of 6");
    await app.fill("[name=threshold]", "1");
    await app.see(".repeats-table td", "6 of 6");
  });

  await t.test("a renamed condition reaches the figures, whose marks open their runs", async () => {
    await app.click(".views a", "Figures");
    await app.press("c");
    await app.fill("[aria-label^='Name for Depth 2'][aria-label*=quiz]", "Deep <b>");
    await app.press(Key.ESCAPE);
    await app.see("[data-kind=score] svg", "Deep <b>");

    const inks = () => app.run(() => document.querySelector(".plot svg text").getAttribute("fill"));
    const before = await inks();
    await app.run(() => void (document.documentElement.dataset.theme = "dark"));
    await app.until("the dark look", async () => (await inks()) !== before);

    await app.click("[data-kind=score] .plot a[aria-label*='Deep <b>']");
    await app.see("h1", "6 of");
  });

  await t.test("a run shows its tokens", async () => {
    await app.click(".list-row", "quiz");
    await app.click(".inspector button", "Tokens");
    await app.see(".spending .total", "1,000");
  });
});
