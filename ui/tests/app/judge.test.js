import assert from "node:assert/strict";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { newApp } from "../support/app.js";
import { writeLines } from "../support/logs.js";
import { serve } from "../support/provider.js";

const RUNS = 34;
const quoteOf = (sample) => `cannot find <b>bird ${sample}</b>`;

function replyFor(sample) {
  if (sample === 20) return "I would rather not.";
  const quote = sample === 21 ? "words that it never wrote" : quoteOf(sample);
  const codes = [0, 1, 4, 21, 22].includes(sample)
    ? [{ code: "stall", quote, reason: "It only <i>talks</i>." }]
    : [];
  return JSON.stringify({ codes });
}

test("a judge is measured, judges a batch, and its flag is accepted", async (t) => {
  const app = newApp(t);
  const rows = Array.from({ length: RUNS }, (_, sample) => ({
    sample,
    predicted: `Alas, we ${quoteOf(sample)} today`,
    ground_truth: "Wren",
    correct: false,
  }));
  await app.fathom("import", writeLines(join(app.folder, "rows.jsonl"), rows));
  const runs = await app.fathom("runs");
  for (const { id } of runs.slice(0, 4)) await app.fathom("label", "add", id, "stall");
  for (const { id } of runs.slice(4, 6)) await app.fathom("label", "mark", id, "--reviewed");

  const asked = [];
  const origin = await serve(t, async (request, response) => {
    if (request.method === "GET") return response.end('{"data": [{"id": "owl-1", "max_model_len": 8192}]}');
    const sample = Number(/bird (\d+)/.exec((await json(request)).messages[1].content)[1]);
    asked.push(sample);
    const chunk = { choices: [{ delta: { content: replyFor(sample) }, finish_reason: "stop" }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });

  await app.start();
  await app.go("/review/judge");
  await app.fill(".judge input[name=endpoint]", `${origin}/v1`);
  await app.fill(".judge input[name=model]", "owl-1");
  await app.see("[aria-label=Batch] .callout", "must be measured in a trial");
  await app.see("button:disabled", `Judge ${RUNS} runs`);
  await app.see("[aria-label=Batch]", "window of 8,192 tokens");
  assert.deepEqual(asked, []);

  await app.click("button:enabled", "Try on 6 reviewed runs");
  await app.see("tr[data-code=stall]");
  assert.deepEqual(await app.texts("tr[data-code=stall] :is(.share > span, .number)"), [
    "2/3",
    "2/4",
    "0.00",
  ]);

  await app.click("button:enabled", `Judge ${RUNS} runs`);
  await app.see(
    "[aria-label=Batch] .judge-tally",
    "33 of 34 runs judged · 1 failed · 6 from saved replies · 4 flags",
  );
  await app.see(".judge-error", "I would rather not.");
  await app.see(".unverified", "words that it never wrote");
  assert.equal(asked.length, RUNS);

  // The panels above are still being refreshed, which can move the link from under a click.
  await app.see("[aria-label='Flags by models']", "owl-1");
  await app.seeNo("[aria-label=Batch] .judge-cost");
  await app.click("a.quote", quoteOf(22));
  await app.see(".flags .open", "owl-1 says: It only <i>talks</i>.");
  assert.deepEqual(await app.fathom("label", "list", "sample:22"), []);
  await app.click(".flags button", "Accept");
  await app.see(".flags", "Accepted");
  const [{ code, quote, author }] = await app.fathom("label", "list", "sample:22");
  assert.deepEqual([code, quote, author === "owl-1"], ["stall", quoteOf(22), false]);

  await app.go("/review/counts");
  await app.see("[aria-label=Judges]", "1 of 3");
  assert.deepEqual(await app.texts("[aria-label=Judges] .share > span"), ["3/4", "3/5"]);
});
