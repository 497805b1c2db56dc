import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { writeExperiment } from "../support/experiment.js";
import { findWindow } from "../support/file-dialog.js";
import { Window } from "../support/window.js";

test("studies in the window", async (t) => {
  const app = newApp(t, Window);
  const project = (name) => {
    mkdirSync(join(app.folder, name, ".git"), { recursive: true });
    return writeExperiment(join(app.folder, name, "first"), name);
  };
  const fromMenu = async (item) => {
    await app.click(".study-name");
    await app.click("[role=menuitem]", item);
  };
  const seeStudy = async (name) => {
    await app.see(".study-name", name);
    await app.until(`the title "${name}"`, () => findWindow(`^${name} – Fathom$`));
  };
  const pack = join(app.folder, "doors.fathom");

  await t.test("a path on the command line is imported, and the study is renamed", async () => {
    await app.start(["--study", app.study, project("doors")]);
    await app.see("h1", "Found 6 runs");
    await fromMenu("Rename");
    await app.fill(".dialog [name=name]", `Old doors${Key.ENTER}`);
    await seeStudy("Old doors");
    await app.fathom("pack", "-o", pack);
  });

  await t.test("more of the same project joins the study, and another is offered its own", async () => {
    await app.drop(writeExperiment(join(app.folder, "doors/second"), "hatches"));
    await app.until("the new runs", async () => (await app.fathom("runs")).length === 12);
    await app.drop(project("gates"));
    await app.see(".dialog", "another project than “Old doors”");
    await app.press(Key.ENTER);
    await seeStudy("gates");
    await app.see("h1", "Found 6 runs");
    assert.equal((await app.fathom("runs")).length, 12);
  });

  await t.test("the offer can be declined", async () => {
    await app.drop(project("stiles"));
    await app.click(".dialog button", "Add to this study");
    await app.see(".import-screen", "stiles");
    await app.leaveImport();
    await app.see("h1", "12 runs");
    await app.click("[aria-label=Back]");
    await app.see(".import-screen");
  });

  await t.test("a new study is empty, and Recent leads back", async () => {
    await fromMenu("New study");
    await app.fill(".dialog [name=name]", `Blank${Key.ENTER}`);
    await seeStudy("Blank");
    await app.see(".welcome");
    await app.click(".study-name");
    await app.see(".recent");
    assert.deepEqual(await app.texts(".recent > :first-child"), ["gates", "Old doors"]);
    await app.click(".recent", "gates");
    await seeStudy("gates");
  });

  await t.test("a folder opens only if it holds a study", async () => {
    await fromMenu("Open a study’s folder");
    await app.chooseFile("Open a study", join(app.folder, "gates"));
    await app.see(".toast", "There is no study in");
    await fromMenu("Open a study’s folder");
    await app.chooseFile("Open a study", app.study);
    await seeStudy("Old doors");
    await app.see("h1", "12 runs");
  });

  await t.test("a pack opens as a study of its own, which the next start returns to", async () => {
    await fromMenu("Open a .fathom file");
    await app.chooseFile("Open a study", pack);
    await app.see("h1", "6 runs");
    await app.stop();
    await app.start([]);
    await seeStudy("Old doors");
    await app.see("h1", "6 runs");
  });
});
