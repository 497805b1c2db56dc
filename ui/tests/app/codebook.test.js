import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { mergeUndoAndExport } from "../support/codebook.js";
import { writeLines } from "../support/logs.js";

/** A study of eight wrong answers, in which `author` gave the first ones `codes`; null is "nothing found". */
async function labelledStudy(app, study, author, codes) {
  const fathom = (...words) => app.fathomOn(study, ...words);
  const rows = Array.from({ length: 8 }, (_, sample) => ({
    sample,
    predicted: `Perhaps <b>bird ${sample}</b>`,
    ground_truth: "Wren",
    correct: false,
  }));
  await fathom("import", writeLines(join(app.folder, "rows.jsonl"), rows));
  await fathom("label", "author", author);
  const runs = await fathom("runs");
  for (const [sample, code] of codes.entries()) {
    if (code) await fathom("label", "add", runs[sample].id, code, "--quote", `<b>bird ${sample}</b>`);
    else await fathom("label", "mark", runs[sample].id, "--reviewed");
  }
  return fathom;
}

test("the codebook changes, and the counts follow", async (t) => {
  const app = newApp(t);
  await labelledStudy(app, app.study, "ada", ["stall", "stall", "stall", "gave-up", "gave-up", null]);
  await app.start();

  await t.test("two codes are merged, that is undone, and the counts are exported", () =>
    mergeUndoAndExport(app, {
      from: { name: "gave-up", title: "Gave up", runs: 2 },
      into: { name: "stall", title: "Stall", runs: 3 },
      reviewed: 6,
    }),
  );

  await t.test("a count opens its runs", async () => {
    await app.press("j");
    await app.see(".count:focus", "3/6");
    await app.press(Key.ENTER);
    await app.see("h1", "3 of 8 runs");
  });

  await t.test("the rest are found by keyboard, and each verdict can be undone", async () => {
    await app.go("/review/codebook?code=stall");
    await app.see(".code-detail h2", "Stall");
    await app.press("f");
    await app.see(".find-rest:focus", "from 3 yes and 3 no");
    await app.see(".candidate.open .candidate-excerpt", "Perhaps <b>bird");
    await app.press("s", Key.ENTER);
    await app.seeNo(".find-rest");
    await app.see("h1", "Sample");
    await app.press(Key.ESCAPE);
    await app.see(".find-rest:focus", "1 run left");
    await app.press("z", "y", "n");
    await app.see(".find-rest", "No run is left to judge. There are 4 yes and 4 no.");
    await app.see(".find-rest", "1 of the last 2 was yes.");
    const labels = await app.fathom("label", "list", "label:stall");
    assert.equal(labels.filter(({ origin }) => origin === "suggestion").length, 1);
    await app.press("z", "z");
    await app.see(".find-rest", "from 3 yes and 3 no");
  });

  await t.test("a later code has no share until its runs are looked at again", async () => {
    await app.fathom("code", "add", "late", "--key", "b");
    await app.go("/review/counts?q=sample:0%20OR%20sample:5");
    await app.see(".recheck", "2 runs to look at again");
    await app.press("l");
    await app.see(".look-for", "Late");
    await app.press("b", "]");
    await app.see(".queue-bar", "Run 2 of 2");
    await app.press("0");
    await app.see(".notice h1", "All 2 runs are reviewed");
    await app.press(Key.ENTER);
    await app.see(".counts td[data-code=late]", "1/2");
    await app.seeNo(".recheck");
    await app.press("q");
    await app.see(".results select option:checked", "Queue 1");

    const path = join(app.folder, "late.tex");
    await app.press("e");
    await app.see(".dialog [name=codes][value=late]");
    await app.press(Key.TAB, Key.TAB, " ", Key.ENTER);
    await app.saveFile("Export", path);
    await app.seeNo(".dialog");
    const rows = readFileSync(path, "utf8").match(/^(Stall|Late) & 1\/2/gm);
    assert.deepEqual(rows, ["Late & 1/2"]);
  });

  await t.test("a saved query flags runs, and the search box offers it", async () => {
    await app.go("/runs?q=sample:7");
    await app.see("h1", "1 of 8 runs");
    await app.chord(Key.CONTROL, "s");
    await app.see(".dialog [name=name]:focus");
    await app.see(".dialog [name=code]");
    await app.press("The last", Key.TAB, Key.ARROW_DOWN, Key.ENTER);
    await app.see(".toast", "now flags hallucination");
    await app.seeNo(".dialog");
    assert.deepEqual(
      (await app.fathom("runs", "flag:hallucination")).map(({ sample }) => sample),
      ["7"],
    );
    await app.chord(Key.CONTROL, "k");
    await app.see(".palette");
    await app.press("last");
    await app.see("[cmdk-item]", "The lastsample:7");
    await app.press(Key.ESCAPE);
  });

  await t.test("a split moves the chosen label, which is pinned and opens at its quote", async () => {
    await app.go("/review/codebook?code=stall");
    await app.see(".code-detail h2", "Stall");
    await app.press("s");
    await app.see(".label-choices .choice");
    await app.press("Long stall", Key.TAB, Key.TAB, Key.ARROW_DOWN, Key.ARROW_DOWN, Key.SPACE, Key.ENTER);
    await app.see(".code-detail h2", "Long stall");
    await app.seeNo(".dialog");
    await app.press("p");
    await app.see(".label-choices .choice");
    await app.press(Key.ARROW_DOWN, Key.SPACE);
    await app.see(".pinned-example .quote", "<b>bird 1</b>");
    await app.press(Key.ESCAPE);
    await app.click(".pinned-example a");
    await app.seeOnScreen(".labelled.focus", "bird 1");
  });

  await t.test("a code is added, renamed, retired and brought back", async () => {
    await app.go("/review/codebook");
    await app.see(".code-detail");
    await app.press("n");
    await app.fill(".dialog [name=title]", `Stall${Key.ENTER}`);
    await app.see(".dialog [role=alert]", "already");
    await app.fill(".dialog [name=title]", `Wrong bird${Key.ENTER}`);
    await app.see(".code-facts", "wrong-bird");
    await app.seeNo(".dialog");
    await app.press("e");
    await app.fill(".dialog [name=name]", `other-bird${Key.ENTER}`);
    await app.see(".code-facts", "other-birdFormerlywrong-bird");
    await app.seeNo(".dialog");
    await app.press("x");
    await app.see(".code-detail .callout", "Retired");
    await app.command("Bring this code back");
    await app.seeNo(".code-detail .callout");
  });

  await t.test("a merge that ends after its screen was left does not lead back to it", async () => {
    await app.holding("code_choices", async () => {
      await app.press("m");
      await app.click(".dialog [cmdk-item]", "Gave up");
      await app.see(".code-detail h2", "Gave up");
      await app.go("/review/counts");
      await app.see(".counts");
    });
    await app.see(".toast", "Merged");
    await app.callsDuring(() => {});
    assert.equal(await app.run(() => location.hash), "#/review/counts");
  });
});

test("the user's codes come first", async (t) => {
  const app = newApp(t);
  const rows = ["wrong_tool", "Wrong tool", "late", "none"].map((why, sample) => ({
    sample,
    predicted: "FINAL_VAR(bird)",
    ground_truth: "Wren",
    correct: false,
    why,
  }));
  await app.fathom("import", writeLines(join(app.folder, "rows.jsonl"), rows));
  const [{ id }] = await app.fathom("runs");
  const keys = async () => (await app.fathom("label", "codes")).map(({ key, name }) => `${key} ${name}`);
  await app.start();
  await app.go(`/runs/${id}`);

  await t.test("the panel has only what is flagged, and the study can start with none", async () => {
    await app.see(".codes button:has(.lent)", "1Format collapse");
    await app.seeNo(".codes", "Hallucination");
    await app.click(".inspector .link", "Start with none");
    await app.seeNo(".codes", "Format collapse");
    assert.deepEqual(await keys(), []);
  });

  await t.test("a code that is made, found or accepted keeps the next number", async () => {
    await app.press("+Odd bird: Not a wren.", Key.ENTER, "+gave up", Key.ENTER, "v");
    await app.see(".codes button:not(:has(.lent))", "3Format collapse");
    assert.deepEqual((await keys()).sort(), ["1 odd-bird", "2 gave-up", "3 format-collapse"]);
    assert.equal((await app.fathom("label", "codes")).at(-1).definition, "Not a wren.");
  });

  await t.test("a field becomes labels, and that is undone", async () => {
    await app.go("/review/codebook");
    await app.see(".code-detail h2", "Odd bird");
    await app.press("t");
    await app.see(".field-labels tbody tr", "Wrong tool");
    await app.press(Key.ENTER);
    await app.see(".toast", "Added 3 labels from why");
    await app.seeNo(".dialog");
    await app.see(".code-list", "Late");
    await app.press("z");
    await app.seeNo(".code-list", "Late");
    assert.equal((await app.fathom("label", "list")).length, 3);
  });
});

test("a colleague's labels are merged, and a disagreement is settled", async (t) => {
  const app = newApp(t);
  const [mine, theirs] = ["mine.json", "theirs.json"].map((name) => join(app.folder, name));
  await labelledStudy(app, app.study, "ada", ["stall", "stall", null, null]);
  const colleague = await labelledStudy(app, join(app.folder, "other"), "ben", ["stall", null, null, null]);
  await colleague("label", "export", "-o", theirs);
  await app.start();
  await app.go("/review/agreement");
  await app.see(".notice", "Only ada has reviewed");

  await app.press("m");
  await app.chooseFile("Merge", theirs);
  await app.see(".merge-facts", "AuthorsbenNew labels1");
  await app.press(Key.ENTER);
  await app.seeNo(".dialog");
  await app.see(".coefficients tbody tr", "Stall23/40.500.53");
  await app.see(".coefficients", "undefined, which is not 0");

  await app.see(".dispute-row", "applied by ada; not by ben");
  await app.press(Key.ENTER);
  await app.seeOnScreen(".labelled.focus", "bird 1");
  await app.chord(Key.ALT, Key.ARROW_LEFT);
  for (const [key, message] of [
    ["a", "stall applies"],
    ["u", "stall is unsettled again"],
    ["z", "stall applies"],
    ["x", "stall is absent"],
  ]) {
    await app.see(".dispute-row");
    await app.press(key);
    await app.see(".toast", message);
  }
  await app.see(".disputes h2", "Every disagreement is settled");

  await app.press("s");
  await app.saveFile("Export", mine);
  await app.see(".toast", "2 labels");
  assert.deepEqual(
    JSON.parse(readFileSync(mine, "utf8")).labels.map(({ author }) => author),
    ["ada", "ada"],
  );

  // The ruling decides everyone's count, and leaves Ada's own alone.
  await app.go("/review/counts");
  await app.see(".counts td[data-code=stall]", "2/4");
  await app.press("a");
  await app.see(".results select[aria-label^=Whose] option:checked", "ben");
  await app.press("a");
  await app.see(".results select[aria-label^=Whose] option:checked", "Everyone");
  await app.click(".counts td[data-code=stall] a", "1/4");
  await app.see("h1", "1 of 8 runs");
});
