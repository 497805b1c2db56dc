import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { SANDBOX_PATIENCE } from "../support/provider.js";

test("a newcomer's first minute, with no key", async (t) => {
  const app = newApp(t);
  await app.start();

  await t.test("the demo opens on findings, and has repeats and a story", async () => {
    await app.click(".welcome button", "sample traces");
    await app.see("h1", "81 runs");
    await app.see("main", "significant");
    await app.click(".views a", "Repeats");
    await app.see("main", "pass@");
    await app.click(".views a", "Matrix");
    await app.click(".demo-guide a", "flagged runs");
    await app.see("h1", "8 of 81 runs");
    await app.click(".tabs a", "Overview");
    await app.click(".demo-guide a", "Play the story");
    await app.see(".story-row", "scripted demo");
  });

  await t.test("the demo model re-runs a failure at another depth", async () => {
    await app.click(".tabs a", "Runs");
    await app.search("source:lease_depth2.jsonl");
    await app.see("h1", "1 of 81 runs");
    await app.click(".list-row", "lease");
    await app.click(".run-header button", "Re-run");
    await app.see(".rerun-form [aria-pressed=true]", "Demo model (scripted)");
    await app.seeNo("[name=key]");
    await app.fill("[name=depth]", `1${Key.ENTER}`);
    await app.see("[data-section='1'] .printed", "MILL LANE", SANDBOX_PATIENCE);
    await app.see(".run-head[data-side=b] .evidence", "90 days", SANDBOX_PATIENCE);
    await app.see(".run-head[data-side=a] .evidence", "30 days");
    await app.see("main", "script");
  });

  await t.test("beside runs of the user's own, the demo is left out and one click away", async () => {
    const rows = "id,prediction,gold,score\n1,a,a,1\n2,b,c,0\n3,d,d,1\n";
    const file = join(app.folder, "mine.csv");
    writeFileSync(file, rows);
    await app.import(file);
    await app.see("h1", "Found");
    await app.click(".tabs a", "Runs");
    await app.see(".demo-line", "82 invented runs are left out");
    await app.see("h1", "3 runs");
    await app.seeNo(".list-row .tag", "Scripted");
    await app.click(".demo-line a", "Show the demo");
    await app.see("h1", "82 of 82 runs");
    await app.see(".list-row .tag", "Scripted");
    await app.click(".demo-line a", "Back to your runs");
    await app.see(".demo-line", "left out");
    await app.click(".top-bar button", "Import");
    await app.click("[role=menuitem]", "sample traces");
    await app.click(".demo-guide a", "flagged runs");
    await app.see("h1", "8 of 82 runs");
  });
});
