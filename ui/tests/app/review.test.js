import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { mergeUndoAndExport } from "../support/codebook.js";
import { call, run, step, writeLines, writeLog } from "../support/logs.js";

const MODEL = "secret-model";
const HELPER = "secret-helper";
const STALLING = [2, 3, 5];
const COLLAPSING = [4, 5];

/** Imports samples 1 to `count` at each depth. Some raise the flags `stall` and `format-collapse`. */
async function importRuns(app, count, depths = [1]) {
  const folder = join(app.folder, "secret-folder");
  mkdirSync(folder);
  const rows = [];
  for (let id = 1; id <= count; id++) {
    for (const depth of depths) {
      const context = `The keeper of door ${id} lives in Lisbon and has done so for many years.`;
      const answer = COLLAPSING.includes(id) ? "FINAL_VAR(city)" : "Lisbon";
      const stalls = STALLING.includes(id) ? ["I will look.", "Let me look.", "Looking next."] : [];
      const steps = [
        step({
          message: `Reading about door ${id}.\n${"A line of thought.\n".repeat(20)}`,
          code: "print(context)\nprint(llm_query(context))",
          stdout: context,
          locals: { context },
          rlm_calls: [{ ...call(context, "Noted."), root_model: HELPER }],
        }),
        ...stalls.map((message) => step({ message })),
        step({ message: "That settles it.", answer }),
      ];
      const question = `Who keeps door ${id}?`;
      const log = run({ model: MODEL, depth, system: "A secret prompt.", question, steps });
      const trace_path = writeLog(join(folder, `${id}-${depth}.jsonl`), log);
      const score = answer === "Lisbon" ? 1 : 0;
      rows.push({ id, dataset: "doors", depth, answer, expected: "Lisbon", score, trace_path });
    }
  }
  writeLines(join(folder, "results.jsonl"), rows);
  await app.fathom("import", folder);
}

const samplesOf = async (app, query) =>
  (await app.fathom("runs", query)).map(({ sample }) => Number(sample)).sort((a, b) => a - b);

async function labelsOf(app) {
  const samples = new Map((await app.fathom("runs")).map(({ id, sample }) => [id, sample]));
  const labels = await app.fathom("label", "list");
  return labels.map(({ run, code, step }) => `${samples.get(run)} ${code} ${step ?? "run"}`).sort();
}

async function startQueue(app) {
  await app.click(".tabs a", "Runs");
  await app.see(".run-row.list-row");
  await app.press("r");
  await app.see(".new-queue", "match");
  await app.press(Key.ENTER);
  await app.see(".queue .codes", "Find or make a code");
}

test("ten runs are labelled by keyboard alone", async (t) => {
  const app = newApp(t);
  await importRuns(app, 10);
  await app.giveKeys({ 1: "hallucination", 4: "gave-up", 5: "lucky-pass", 6: "starved-helper" });
  await app.start();
  await startQueue(app);
  const seeDoor = (id) => app.see(".run-header h1", `door ${id}?`);

  await t.test("a label leaves the transcript as it was", async () => {
    await seeDoor(1);
    await app.press("j");
    await app.see(".label-target", "step 1");
    const place = () => {
      const pane = document.querySelector(".transcript");
      return [pane.scrollTop, (pane.querySelector(".text").visits ??= Math.random())];
    };
    const before = await app.run(place);
    assert.ok(before[0] > 0);
    await app.press("1");
    await app.see("[data-section='1'] .tag.label", "hallucination");
    assert.deepEqual(await app.run(place), before);
  });

  await t.test("a flag shows its evidence, and is accepted or rejected", async () => {
    await app.press("]");
    await app.see(".flags [aria-current=true]", "Stall");
    await app.press("l");
    await app.seeOnScreen(".transcript .focus");
    await app.press("v");
    await app.see(".flags .accepted", "Stall");
    await app.press("]");
    await seeDoor(3);
    await app.press(Key.BACK_SPACE);
    await app.see(".flags .rejected", "Stall");
    await app.press("z");
    await app.see(".flags .open", "Stall");
    await app.press(Key.BACK_SPACE, "0");
    await seeDoor(4);
  });

  await t.test("undo brings back the run that it changes", async () => {
    await app.press("0");
    await seeDoor(5);
    await app.see(".queue-bar", "4 reviewed");
    await app.press("z");
    await seeDoor(4);
    await app.see(".queue-bar", "3 reviewed");
    await app.press("v", "]");
    await seeDoor(5);
  });

  await t.test("keys that outrun the study land in order", async () => {
    await app.holding("add_label", () =>
      app.press("vv]", "4nwrote 1 thing", Key.ENTER, "]", "56z]", "+Wrong tool", Key.ENTER, "]7]"),
    );
    await seeDoor(10);
    await app.see(".queue-bar", "9 reviewed");
  });

  await t.test("marks are made, and the queue ends", async () => {
    await app.press("[");
    await seeDoor(9);
    await app.chord(Key.SHIFT, "e");
    await app.see(".labels .example[aria-pressed=true]");
    await app.press("]jj");
    await app.see(".label-target", "step 2");
    await app.chord(Key.SHIFT, "d");
    await app.see("[data-section='2'] .tag.decisive");
    await app.press("k");
    await app.chord(Key.SHIFT, "d");
    await app.see("[data-section='1'] .tag.decisive");
    await app.press("z");
    await app.see("[data-section='2'] .tag.decisive");
    await app.chord(Key.SHIFT, "s");
    await app.see(".run-header", "Score marked as wrong");
    await app.press("0");
    await app.see(".notice h1", "All 10 runs are reviewed");
    await app.see(".notice a[href^='#/review/counts']");
  });

  await t.test("the command line sees it all", async () => {
    const labels = (await labelsOf(app)).map((label) => label.replace(/(stall|collapse) .*/, "$1"));
    assert.deepEqual(labels, [
      "1 hallucination 1",
      "2 stall",
      "4 format-collapse",
      "5 format-collapse",
      "5 stall",
      "6 gave-up run",
      "7 lucky-pass run",
      "8 wrong-tool run",
      "9 wrong-tool run",
    ]);
    assert.equal((await app.fathom("label", "list", "label:gave-up"))[0].note, "wrote 1 thing");
    assert.ok((await app.fathom("label", "list", "label:stall")).every(({ quote }) => quote));
    assert.equal((await app.fathom("label", "list", "sample:9"))[0].is_example, true);
    assert.equal((await samplesOf(app, "is:reviewed")).length, 10);
    assert.deepEqual(await samplesOf(app, "is:misscored"), [10]);
    assert.equal((await app.fathom("flag", "list", "sample:3"))[0].state, "rejected");
  });

  await t.test("two codes are merged, that is undone, and the counts are exported", () =>
    mergeUndoAndExport(app, {
      from: { name: "gave-up", title: "Gave up", runs: 1 },
      into: { name: "stall", title: "Stall", runs: 2 },
      reviewed: 10,
    }),
  );
});

test("a confirmed label and the queue's place outlive a crash", async (t) => {
  const app = newApp(t);
  await importRuns(app, 4);
  await app.giveKeys({ 4: "gave-up" });
  await app.start();
  await startQueue(app);
  await app.press("0]4");
  await app.see(".toast", "Gave up");
  await app.kill();

  assert.deepEqual(await labelsOf(app), ["3 gave-up run"]);
  await app.start();
  await app.click(".tabs a", "Review");
  await app.see(".queue-card", "2 of 4 reviewed");
  await app.press("r");
  await app.see(".queue-bar", "Run 3 of 4");
  await app.see(".labels li", "Gave up");
});

test("a blind queue hides flags, other people's work and the condition", async (t) => {
  const app = newApp(t);
  await importRuns(app, 2, [1, 2]);
  for (const { id } of await app.fathom("runs")) {
    const author = ["--author", "secret-colleague"];
    await app.fathom("label", "add", id, "gave-up", "--step", "1", "--note", "secret-note", ...author);
    await app.fathom("label", "mark", id, "--decisive-step", "1", ...author);
    await app.fathom("label", "mark", id, "--wrong-score", ...author);
  }
  const hidden = {
    model: MODEL,
    helper: HELPER,
    colleague: "secret-colleague",
    note: "secret-note",
    depth: "Depth ",
    prompt: ">System<",
    flag: "tag suggested flag",
    label: "tag label",
    pin: "tag decisive",
    doubt: "Score marked as wrong",
    partner: "Diff with",
    details: "Details",
    record: "Raw record",
  };
  const shown = async () => {
    await app.see(".call", "Sub-call 1.1");
    const page = await app.run(() => document.body.outerHTML);
    return Object.keys(hidden).filter((name) => page.includes(hidden[name]));
  };
  await app.giveKeys({ 1: "hallucination" });
  await app.start();
  await app.click(".tabs a", "Runs");
  await app.search("sample:2");
  await app.see(".flags-cell .tag.suggested", "Stall");

  await t.test("an open queue shows them, and the partner is one key away", async () => {
    await startQueue(app);
    assert.deepEqual(await shown(), Object.keys(hidden));
    await app.press("jd");
    await app.see(".diff-cell .tag.decisive");
    await app.see(".run-head[data-side=a][aria-current=true]");
    await app.press("d");
    await app.see(".queue-bar", "Run 1 of 2");
    await app.press(Key.ESCAPE);
  });

  await t.test("a blind one shows none, whatever is pressed", async () => {
    await app.fill("[name=query]", `sample:2 model:${MODEL}`);
    await app.click("[name=blind]");
    await app.click(".new-queue .primary", "Review 2 runs");
    for (const place of [1, 2]) {
      await app.see(".queue-bar", `Run ${place} of 2`);
      await app.see(".call");
      await app.press("spodmlv", Key.BACK_SPACE, "jp");
      await app.see(".label-target", "step 1");
      assert.deepEqual(await shown(), []);
      assert.doesNotMatch(await app.run(() => document.body.outerHTML + location.hash), /secret/);
      await app.seeNo("[role=dialog]");
      await app.press("1");
      await app.see(".labels li", "Hallucination");
      assert.equal((await app.texts(".labels li")).length, 1);
      await app.press("]");
    }
    await app.see(".notice h1", "All 2 runs are reviewed");
    assert.ok((await app.fathom("flag", "list")).every(({ state }) => state === "open"));
  });
});
