import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { newApp } from "../support/app.js";
import { writeExperiment } from "../support/experiment.js";
import { Window } from "../support/window.js";

test("a confirmed label outlives a killed window", async (t) => {
  const app = newApp(t, Window);
  await app.fathom("import", writeExperiment(join(app.folder, "doors")));
  const [{ id }] = await app.fathom("runs");
  await app.giveKeys({ 4: "gave-up" });
  await app.start();
  await app.go(`/runs/${id}`);
  await app.see("[data-section='1']");
  await app.press("4");
  await app.see(".toast", "Gave up");
  await app.kill();
  assert.deepEqual(
    (await app.fathom("label", "list")).map(({ code }) => code),
    ["gave-up"],
  );
});
