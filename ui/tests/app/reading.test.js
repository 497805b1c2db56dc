import assert from "node:assert/strict";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";

test("the reading map of a run whose key passage was never shown", async (t) => {
  const app = newApp(t);
  await app.fathom("demo");
  const idOf = async (depth) => (await app.fathom("runs", `source:diary_depth${depth}.jsonl`))[0].id;
  const [wrong, right] = [await idOf(1), await idOf(2)];
  await app.start();
  await app.go(`/runs/${wrong}`);

  await t.test("the trail says so, and a stretch opens its text and its step", async () => {
    await app.see(".trail", "but cut, and was never shown to any model");
    await app.click("[data-level='1'] .map-block");
    await app.see(".stretch-preview", "Sent to helper");
    await app.see(".outline-row[aria-current=true]", "helpers");
    await app.press(Key.ESCAPE);
    await app.seeNo(".stretch-preview");
  });

  await t.test("a selection becomes the evidence of both runs, whose maps a diff stacks", async () => {
    await app.click(".map-mark[data-kind=expected]");
    await app.see(".stretch-preview [data-place]");
    const words = await app.run(() => document.querySelector(".stretch-preview .text").textContent);
    await app.select(".stretch-preview", words);
    await app.click(".stretch-preview button", "Mark as the evidence");
    await app.see(".trail", "The evidence");
    await app.go(`/compare/${wrong}/${right}`);
    await app.see(".diff-readings .map-mark[data-kind=evidence]");
    const told = await app.run(() =>
      [...document.querySelectorAll(".map-mark[data-kind=evidence]")].map((it) => it.title),
    );
    assert.deepEqual(
      told.map((sentence) => sentence.includes("never shown")),
      [true, false],
    );
  });
});
