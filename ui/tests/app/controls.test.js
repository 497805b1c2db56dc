import assert from "node:assert/strict";
import { test } from "node:test";
import { newApp } from "../support/app.js";
import { repl, SANDBOX_PATIENCE, scriptedProvider } from "../support/provider.js";

test("testing a guess", async (t) => {
  const app = newApp(t);
  await app.fathom("demo");
  const [wrong] = await app.fathom("runs", "is:demo", "source:refunds_depth2.jsonl");
  await app.start();

  await t.test("the demo's suggested edit is tested against its control, with no key", async () => {
    await app.go(`/runs/${wrong.id}?at=3`);
    await app.click("[data-section='3'] button", "Fork");
    await app.click(".fork button", "Try the suggested edit");
    await app.fill("[name=repeats]", "4");
    await app.see(".lab-preview", "8 runs");
    await app.click(".dialog .primary", "Start the test");
    const sentence = "With this edit 4 of 4 were right, without it 0 of 4 (p = 0.029).";
    await app.see(".sweep-verdict", sentence, SANDBOX_PATIENCE);
    await app.click(".run-dot.is-right");
    await app.see(".evidence.code", "llm_query_batched");
  });

  await t.test("a bisection's chances stand beside the outline, and its step can be pinned", async (t) => {
    const provider = await scriptedProvider(t, (request) => {
      const isMisled = JSON.stringify(request).includes("counts = rlm_query_batched");
      return [repl(`answer["content"] = ${isMisled ? 3 : 7}\nanswer["ready"] = True`)];
    });
    await app.go(`/runs/${wrong.id}`);
    await app.click(".outline button", "Find the decisive step");
    await app.click(".rerun-form button", "A real model");
    await app.fill("[name=endpoint]", provider.url);
    await app.fill("[name=model]", "tiny");
    await app.fill("[name=repeats]", "16");
    await app.click(".dialog .primary", "Start forking");
    await app.see(".sweep-verdict", "Step 3 is decisive", SANDBOX_PATIENCE);
    await app.click(".sweep a", "See it beside the run’s steps");
    await app.see(".outline-row .chance", "0 of");
    await app.click(".bisect-result button", "Pin step 3");
    await app.see("[data-section='3'] .tag.decisive");
    assert.equal(provider.requests.length, 16);
  });
});
