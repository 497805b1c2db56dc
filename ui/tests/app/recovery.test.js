import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newApp, ROOT } from "../support/app.js";

test("losing and restoring", async (t) => {
  const app = newApp(t);
  const edits = join(app.study, "edits.sqlite");
  await app.fathom("import", join(ROOT, "sample-traces/logs/lease_depth1.jsonl"));
  const [{ id }] = await app.fathom("runs");
  await app.fathom("label", "add", id, "stall", "--note", "My careful note");
  await app.giveKeys({ 1: "hallucination" });

  await t.test("a study that lost its edits opens on a screen that restores them", async () => {
    truncateSync(edits);
    await app.start();
    await app.see(".repair", "edits.sqlite, which holds your labels, stories and other edits, is empty.");
    await app.see(".repair", "with 1 label");
    assert.equal(readFileSync(edits).length, 0);
    await app.click(".recovery button", "Restore");
    await app.see(".repair", "edits.damaged-");
    await app.click(".recovery button", "Open the study");
    await app.see("h1", "1 run");
    await app.go(`/runs/${id}`);
    await app.see(".labels", "My careful note");
  });

  await t.test("a label made on the page is backed up, and comes back while it is open", async () => {
    const backups = () => readdirSync(join(app.study, "backups")).sort().at(-1);
    const saved = () => JSON.parse(readFileSync(join(app.study, "last-saved.json"), "utf8")).edits.changes;
    await app.press("1");
    await app.see(".labels", "Hallucination");
    await app.until("a backup", () => backups().includes(`-${saved()}-`));
    rmSync(edits);
    await app.see(".repair", "with 2 labels");
    await app.click(".recovery button", "Restore");
    await app.click(".recovery button", "Open the study");
    await app.see(".labels", "Hallucination");
  });

  await t.test("a note that a merge replaced stays in sight until it is dismissed", async () => {
    const file = join(app.folder, "theirs.json");
    await app.fathom("label", "export", "-o", file);
    const theirs = JSON.parse(readFileSync(file, "utf8"));
    Object.assign(theirs.labels[0], { note: "Short", changed: "2099-01-01T00:00:00.000Z" });
    writeFileSync(file, JSON.stringify(theirs));
    await app.fathom("label", "import", file);
    await app.see(".labels .replaced", "My careful note");
    await app.click(".replaced button");
    await app.seeNo(".replaced");
  });
});
