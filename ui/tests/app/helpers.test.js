import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { Key, newApp } from "../support/app.js";
import { call, run, step, writeLog } from "../support/logs.js";

const page = (number) => `Entry ${number}: ${number * 7919} crates came ashore at berth ${number * 31}.`;
const pages = Array.from({ length: 190 }, (_, index) => page(index + 1));
const context = pages.join("\n");

function reader(number) {
  const prompt = `Is a ship named here? Say NONE if not.\n${page(number)}\nName only.`;
  if (number === 120) return { ...call(prompt, ""), error: "Rate limit" };
  return call(prompt, number === 77 ? "The Kittiwake" : "NONE");
}

function checker(number) {
  const failing = step({ code: "open(log)", stderr: "NameError: name 'log' is not defined" });
  const steps = [
    ...(number === 2 ? [failing, failing, failing] : []),
    step({ code: "llm_query(context)", rlm_calls: [call("Spell it.", "K")] }),
    step({ message: `FINAL(checked ${number})`, answer: `checked ${number}` }),
  ];
  return call(
    `Check berth ${number} against the ledger.`,
    `checked ${number}`,
    run({ model: "tiny", steps }),
  );
}

test("many helpers and nested runs", async (t) => {
  const app = newApp(t);
  const steps = [
    step({
      code: "replies = [llm_query(ask(line)) for line in context.splitlines()]",
      locals: { context },
      rlm_calls: pages.map((_, index) => reader(index + 1)),
    }),
    step({ code: "rlm_query_batched(checks)", rlm_calls: [1, 2, 3].map(checker) }),
    step({ message: "FINAL(none)", answer: "none" }),
  ];
  const log = run({ depth: 2, steps, contextChars: context.length });
  await app.fathom("import", writeLog(join(app.folder, "berths.jsonl"), log));
  const [{ id }] = await app.fathom("runs");
  await app.giveKeys({ 1: "hallucination" });
  await app.start();
  await app.go(`/runs/${id}`);
  const rows = () => app.texts("[data-section='1'] .call .call-path");

  await t.test("the prompt is shown once, with the first rows and those that stand out", async () => {
    await app.see(".shared-prompt", "Is a ship named here? Say NONE if not.\nEntry part 1");
    assert.deepEqual((await rows()).slice(9), ["1.10", "1.77", "1.120"]);
    await app.see("[data-call='1.1'] .call-input", "0–");
    await app.see("[data-call='1.77'] .odd", "The Kittiwake");
    await app.see("[data-call='1.120'] .tag.wrong", "Failed");
  });

  await t.test("the tally filters the rows, and a link still reaches any other", async () => {
    await app.see(".call-filter", "NONE 188");
    await app.click(".call-filter", "Failed 1");
    await app.seeNo("[data-call='1.1']");
    assert.deepEqual(await rows(), ["1.120"]);
    await app.go(`/runs/${id}?at=1.150`);
    await app.seeOnScreen("[data-call='1.150'] .call-side", page(150));
  });

  await t.test("the keys move among the rows, open one and label it", async () => {
    await app.chord(Key.SHIFT, "j");
    await app.seeOnScreen("[data-call='1.151'] .call-side", page(151));
    await app.runOn("[data-call='1.151'] .call-path button", "", (button) => button.focus());
    await app.press(Key.ARROW_DOWN, Key.ENTER);
    await app.see("[data-call='1.152'] .call-side", page(152));
    await app.press("1");
    await app.see("[data-call='1.152'] .tag.label");
    assert.deepEqual(
      (await app.fathom("label", "list")).map((label) => label.step),
      ["1.152"],
    );
  });

  await t.test("the tree folds and opens by keyboard, and a nested run opens on its facts", async () => {
    await app.click(".run-header button", "Who asked whom");
    await app.see("[role=treeitem]", "NONE ×188");
    await app.runOn("[role=tree]", "", (tree) => tree.focus());
    await app.press(Key.ARROW_DOWN, Key.ARROW_LEFT);
    await app.seeNo("[role=treeitem]", "Run 2.2");
    await app.see("[role=treeitem][aria-expanded=false] .flag", "error-loop");
    await app.press(Key.ARROW_RIGHT, Key.ARROW_DOWN, Key.ARROW_DOWN, Key.ARROW_DOWN, Key.ENTER);
    await app.seeOnScreen("[data-section='2.2'] [data-place]", "Check berth 2 against the ledger.");
    await app.see("[data-section='2.2'] .nested-cost", "cost not logged");
    await app.see("[data-section='2.2'] .nested-cost .flag", "error-loop");
  });

  await t.test("both are accessible", async () => {
    await app.run(`() => { ${axe.source} }`);
    const faults = await app.run(async () => {
      const { violations } = await window.axe.run(".calls, .call-tree");
      return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    });
    assert.deepEqual(faults, []);
  });

  await t.test("a blind review shows the tree without flags or models", async () => {
    await app.go("/review");
    await app.click("[name=blind]");
    await app.click(".new-queue .primary");
    await app.click(".queue .run-header button", "Who asked whom");
    await app.see("[role=treeitem]", "Run 2.2");
    await app.see(".nested-cost");
    assert.doesNotMatch((await app.texts(".call-tree, .transcript")).join(), /error-loop|tiny|made-up/);
  });
});
