import assert from "node:assert/strict";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { newApp, ROOT } from "../support/app.js";
import { SANDBOX_PATIENCE, repl, serve } from "../support/provider.js";

test("limits and replies that end early", async (t) => {
  const app = newApp(t);
  await app.fathom("import", join(ROOT, "sample-traces/logs/lease_depth1.jsonl"));
  const [original] = await app.fathom("runs");
  let requests = 0;
  const origin = await serve(t, async (request, response) => {
    const isHelper = (await json(request)).messages.length === 1;
    requests++;
    const choice = isHelper
      ? { message: { content: "I cannot" }, finish_reason: "content_filter" }
      : { message: { content: `${repl("print(llm_query(context))")}And th` }, finish_reason: "length" };
    response.end(JSON.stringify({ choices: [choice], usage: { prompt_tokens: 100, completion_tokens: 20 } }));
  });
  await app.start();
  const openDialog = async () => {
    await app.go(`/runs/${original.id}`);
    await app.click(".run-header button", "Re-run");
    await app.click(".rerun-form button", "A real model");
    await app.fill("[name=endpoint]", `${origin}/v1`);
    await app.fill("[name=model]", "tiny");
  };

  await t.test("a run that a budget stops shows each reply's end, and is lost to its side", async () => {
    await openDialog();
    await app.click(".lab-settings button", "Budget for a run");
    await app.fill("[name=total_steps]", "1");
    await app.click(".dialog .primary", "Start");
    await app.see("main", "It has no score", SANDBOX_PATIENCE);
    await app.see(".call .callout", "content filter stopped the reply");
    await app.see("[data-section='1'] .callout", "cut off at the limit on output");
    await app.go("/compare?a=-is:rerun&b=is:rerun");
    await app.see(".sides tr", "1 to Fathom’s limits");
    await app.go("/overview");
    await app.see(".condition-row", "1 lost");
  });

  await t.test("a total in dollars pauses a sweep whose cost is unknown", async () => {
    const before = requests;
    await openDialog();
    await app.fill("[name=repeats]", "4");
    await app.fill("[name=total_dollars]", "1");
    await app.click(".dialog .primary", "Start the sweep");
    await app.see(".sweep", "cannot hold to a limit in dollars");
    assert.equal(requests, before + 1);
  });
});
