import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp, ROOT } from "../support/app.js";
import { gate, repl, SANDBOX_PATIENCE, scriptedProvider } from "../support/provider.js";

const INVESTIGATE = `
step = next(step for step in runs[0].steps if "MILL LANE" in step.output)
answer["content"] = (
    f"Both of the {len(runs)} runs read the lease {step.cite('MILL LANE')}. <img src=x> "
    f"One gave up {step.cite('I give up on this')}, like another " + '[run 0000000000000000 step 1: "MILL LANE"].'
)
answer["ready"] = True`;

test("asking about runs", async (t) => {
  const [held, never] = [gate(), gate()];
  const provider = await scriptedProvider(t, [
    [repl("print(len(runs))")],
    ["Now for the evidence.", held, repl(INVESTIGATE)],
    ["Let me see", never],
  ]);
  const app = newApp(t);
  await app.fathom(
    "import",
    ...["lease_depth1", "lease_depth2", "refunds_depth1"].map((name) =>
      join(ROOT, `sample-traces/logs/${name}.jsonl`),
    ),
  );
  await app.start();
  await app.click(".tabs a", "Runs");
  await app.see("h1", "3 runs");

  await t.test("a pair leads to the form, which says what auto would do", async () => {
    await app.click(".list-row", "lease");
    await app.click(".run-header a", "Diff with");
    await app.click("[aria-label='Ask about this pair']");
    await app.see(".ask-scope", "2 runs");
    await app.see(".ask-plan", "Auto chose simple");
    await app.click(".segmented button", "Recursive");
    await app.see(".ask-plan", "Recursive, as chosen");
  });

  await t.test("the work shows as it is done, and then the answer with its evidence checked", async () => {
    await app.fill("[name=endpoint]", provider.url);
    await app.fill("[name=model]", "tiny");
    await app.click(".ask-page summary", "Limits");
    await app.fill("[name=window]", "16000");
    await app.fill("[name=question]", `Did they read the lease?${Key.ENTER}`);
    await app.see(".ask-card", "Now for the evidence.", SANDBOX_PATIENCE);
    await app.see(".ask-steps li", "1");
    held.open();
    await app.see(".ask-answer", "Both of the 2 runs read the lease 1. <img src=x> One gave up 2 unverified");
    await app.see(".ask-evidence", "1 of 3 citations verified");
    assert.deepEqual(await app.texts(".ask-answer a"), ["1"]);
    assert.deepEqual(await app.texts(".citation .problem"), [
      "These words are not in this run.",
      "The study has no run with this id.",
    ]);
  });

  await t.test("a citation leads to its highlighted span", async () => {
    await app.click(".ask-answer a", "1");
    await app.seeOnScreen(".printed .focus", "MILL LANE");
    assert.equal((await app.texts(".text .focus")).join(""), "MILL LANE");
    await app.chord(Key.ALT, Key.ARROW_LEFT);
  });

  await t.test("the investigation opens as a run, and the cited run goes to a queue", async () => {
    await app.click(".ask-page a", "Read its work");
    await app.see(".run-facts", "Investigation");
    await app.see("[data-section='1']", "print(len(runs))");
    await app.click(".run-header a", "Answer and evidence");
    await app.click(".ask-page button", "Review 1 cited run");
    await app.see(".queue-bar", "1 of 1");
    await app.click(".tabs a", "Runs");
    await app.see("h1", "3 runs");
  });

  await t.test("a question can be cancelled, and one that fails is kept in the form", async () => {
    await app.click(".tabs a", "Ask");
    await app.fill("[name=question]", `And the rest?${Key.ENTER}`);
    await app.see(".ask-card", "Let me see");
    await app.click(".ask-page button", "Cancel");
    await app.see(".callout", "There is no answer");
    await app.click(".ask-page button", "Ask again");
    await app.click(".ask-page button.primary", "Ask");
    await app.see("[role=alert]", "The script has ended");
    assert.equal(await app.run(() => document.querySelector("[name=question]").value), "And the rest?");
    assert.deepEqual(await app.texts(".ask-list .asked"), ["And the rest?", "Did they read the lease?"]);
  });
});
