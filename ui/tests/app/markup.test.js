import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { call, run, step, writeLines, writeLog } from "../support/logs.js";
import { serve } from "../support/provider.js";

test("markup in a log stays text", async (t) => {
  const requests = [];
  const origin = await serve(t, (request, response) => {
    requests.push(request.url);
    response.end();
  });
  const markup = (field) =>
    `${field} <img src=${origin}/a onerror=window.ran=1> <script>window.ran=1</script> ` +
    `<a href="javascript:window.ran=1">a</a> [b](javascript:window.ran=1) ![c](${origin}/c) **$5 and $10** __init__ a*b*c`;

  const app = newApp(t);
  const logs = [1, 2].map((depth) => {
    const nested = run({ steps: [step({ message: markup("nested"), answer: markup("reply") })] });
    const steps = [
      step({
        message: `<think>${markup("thinking")}</think>${markup("message")}`,
        code: `${markup("code")} # ${depth}`,
        stdout: markup("stdout"),
        stderr: markup("stderr"),
        locals: { context: markup("context"), [markup("name")]: markup("variable") },
        rlm_calls: [
          {
            ...call(markup("prompt"), markup("reply"), depth === 2 ? nested : undefined),
            root_model: markup("helper"),
          },
        ],
      }),
      step({ message: markup("closing"), answer: markup(`answer${depth}`) }),
    ];
    const log = run({
      depth,
      steps,
      model: markup("model"),
      system: markup("system"),
      question: markup("question"),
    });
    return writeLog(join(app.folder, `<img src=x onerror=window.ran=1>${depth}.jsonl`), log);
  });
  const rows = logs.map((path, index) => ({
    id: markup("id"),
    dataset: markup("dataset"),
    depth: index + 1,
    answer: markup(`answer${index + 1}`),
    expected: markup("answer1"),
    score: 1 - index,
    trace_path: path,
  }));
  await app.fathom("import", ...logs, writeLines(join(app.folder, "results.jsonl"), rows));
  await app.giveKeys({ 1: "hallucination" });
  await app.start();
  await app.go("/import");

  const staysText = async (selector, text) => {
    await app.see(selector, text);
    const effects = await app.run(() => ({
      ran: window.ran ?? false,
      elements: [...document.body.querySelectorAll("img, script, iframe, a:not([href^='#/'])")].map(
        (element) => element.outerHTML,
      ),
    }));
    assert.deepEqual(effects, { ran: false, elements: [] }, selector);
  };

  await staysText(".field-roles", "answer1 <img src=");
  await staysText(".run-preview", "id <img src=");
  await app.click(".file-kinds button", "2 files");
  await staysText(".file-lines", "<img src=x onerror=window.ran=1>");
  await app.leaveImport();
  await staysText(".matrix-ids", "id <img src=");
  await app.click(".views a", "Figures");
  await staysText(".plot svg", "<img src=");
  await app.click(".tabs a", "Runs");
  for (const field of ["id", "dataset", "model", "answer2"])
    await staysText(".run-row", `${field} <img src=`);
  await app.chord(Key.CONTROL, "k");
  await app.press("onerror");
  await staysText(".palette .snippet", "<img src=");
  await app.press(Key.ENTER);
  await staysText(".list-row .snippet", "<img src=");

  await app.chord(Key.CONTROL, "3");
  await staysText(".pair-row", "answer2 <img src=");
  await app.press(Key.ENTER);
  await staysText(".run-head", markup("answer2"));
  await app.click("button.diff-cell[data-side=b]");
  await staysText(".word-rows", markup("code"));
  await app.click(".diff-cell", "Nested run");
  await staysText(".nested .nested", "<img src=");

  await app.click(".run-head[data-side=b] a");
  await app.see("[data-section='1.1.1']");
  await app.run(() =>
    document.querySelectorAll(".fold > [aria-expanded=false]").forEach((fold) => fold.click()),
  );
  const fields =
    "question context system thinking message code prompt reply stdout stderr variable nested closing answer1 answer2";
  for (const field of fields.split(" ")) await staysText("[data-place]", markup(field));
  await staysText(".variables dt", markup("name"));
  await staysText(".call", markup("helper"));

  await app.select("[data-section='1']", markup("message"));
  await app.see(".label-target", "the selection");
  await app.press("1");
  await staysText(".labels .quote", markup("message"));
  await app.press("n");
  await app.fill(".dialog textarea", `<img src=x onerror=window.ran=1>${Key.ENTER}`);
  await staysText(".labels p", "<img src=x onerror=window.ran=1>");
  await app.seeNo(".dialog");
  await app.press("s");
  await staysText(".settings", markup("model"));
  await app.click(".outline-row", "1");
  for (const key of ["p", "o"]) {
    await app.press(key);
    await staysText(".original", "<script>window.ran=1</script>");
    await app.press(Key.ESCAPE);
    await app.seeNo(".dialog");
  }

  // Had markup got through, the page's policy would still refuse to load anything.
  const load = (url) =>
    new Promise((done) => {
      document.addEventListener(
        "securitypolicyviolation",
        (event) => event.blockedURI.startsWith("http") && done(event.effectiveDirective),
      );
      new Image().src = url;
    });
  const refused = await app.run(load, `${origin}/direct`);
  assert.equal(refused, "img-src");
  assert.deepEqual(requests, []);
});
