import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { newApp } from "../support/app.js";
import { writeExperiment } from "../support/experiment.js";

const distinct = (names) => [...new Set(names)];

test("the page asks only for what has changed", async (t) => {
  const app = newApp(t);
  await app.fathom("import", writeExperiment(join(app.folder, "doors")));
  const [{ id }] = await app.fathom("runs", "sample:north", "depth:2");
  await app.giveKeys({ 1: "hallucination" });
  await app.start();
  const openOverview = async () => {
    await app.click(".tabs a", "Overview");
    await app.see(".matrix-cell");
    await app.see(".figure svg");
  };
  await openOverview();

  await t.test("an idle page makes no calls, even when it gets the focus back", async () => {
    const calls = await app.callsDuring(async () => {
      await app.run(() => {
        for (const type of ["focus", "online", "visibilitychange"]) dispatchEvent(new Event(type));
      });
      await sleep(3000);
    });
    assert.deepEqual(calls, []);
  });

  await t.test("a label refetches what shows labels, and not the run's steps", async () => {
    await app.go(`/runs/${id}`);
    await app.see("[data-section='2'] .printed");
    const calls = await app.callsDuring(async () => {
      await app.press("1");
      await app.see(".labels li", "Hallucination");
    });
    assert.deepEqual(calls, [
      "add_label",
      "changes_since",
      "code_choices",
      "replaced_texts",
      "review_of",
      "status",
      "view",
    ]);
  });

  await t.test("of the overview, only the causes are fetched again", async () => {
    assert.deepEqual(await app.callsDuring(openOverview), ["failures"]);
  });

  await t.test("an overview of labelled runs follows a label from the terminal", async () => {
    await app.go("/overview?q=label:any");
    await app.see("h1", "1 of 6 runs");
    const [other] = await app.fathom("runs", "sample:west");
    await app.fathom("label", "add", other.id, "stall");
    await app.see("h1", "2 of 6 runs");
  });

  await t.test("new runs refetch the overview, and not the codebook", async () => {
    await openOverview();
    await app.go("/overview");
    await app.see(".matrix-cell");
    const calls = await app.callsDuring(async () => {
      await app.fathom("import", writeExperiment(join(app.folder, "gates"), "gates"));
      await app.see("h1", "12 runs");
    });
    assert.deepEqual(
      distinct(calls).filter((name) => ["overview", "codebook"].includes(name)),
      ["overview"],
    );
  });
});
