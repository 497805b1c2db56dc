import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp, ROOT } from "../support/app.js";
import { gate, repl, SANDBOX_PATIENCE, scriptedProvider } from "../support/provider.js";

const PAIRS = join(ROOT, "../shared/corpus/rlm-pairs");
const skip = !existsSync(PAIRS) && "needs ../shared/corpus";

test("the whole job on a real pair", { skip }, async (t) => {
  const app = newApp(t);
  await app.giveKeys({ 6: "starved-helper" });
  await app.start();

  await app.see(".welcome");
  await app.import(PAIRS);
  await app.see("h1", "Found 65 runs");
  await app.press(Key.ENTER);
  await app.seeNo(".import-screen");
  await app.see("h1", "65 runs");
  await app.click(".tabs a", "Runs");

  // A search opens the run at its hit.
  await app.search('"NEXT tool" in:output source:s13_exp2');
  await app.see("h1", "1 of 65 runs");
  await app.click(".list-row.hit", "Step 5");
  await app.seeOnScreen("[data-section='5'] .printed .focus", "NEXT tool");
  await app.see(".run-header .tag.wrong", "Wrong");
  await app.see(".run-facts", "Depth 2 · reached level 1, no nested run");
  await app.see("[data-call='5.1'] .call-side", "234 characters");
  await app.see("[data-call='5.1'] .callout", "{context}");

  // The diff parts at step 5, where one helper gets the conversation and the other does not.
  await app.press("d");
  await app.see("h1", "right at depth 1, wrong at depth 2");
  await app.see(".parting + * [data-side=a]", "2,066 characters");
  await app.see(".parting + * [data-side=b]", "234 characters");
  assert.deepEqual(await app.texts(".parting + * .step-number"), ["5", "5"]);
  await app.press("f");
  await app.see(".parting + * [data-side=b][aria-current=true]");
  await app.press(Key.ENTER);
  await app.see(".word-rows mark");

  await app.press("6");
  await app.see(".parting + * [data-side=b] .tag.label", "starved-helper");
  await app.press("n");
  await app.fill(".dialog textarea", `The f before the string is missing${Key.ENTER}`);
  await app.seeNo(".dialog");

  const pause = gate();
  const provider = await scriptedProvider(t, [
    [
      "This time the helper gets the text.",
      repl('tool = llm_query(f"Name the next tool.\\n{context}")\nprint(tool)'),
    ],
    ["get_reservation_details"],
    ["That settles it. ", pause, "\nFINAL_VAR(tool)"],
  ]);
  await app.chord(Key.SHIFT, "r");
  await app.fill("[name=endpoint]", provider.url + Key.ENTER);
  await app.see("[data-section='1'] .printed", "get_reservation_details", SANDBOX_PATIENCE);
  await app.see("[data-section=end]", "That settles it.");
  pause.open();
  await app.see(".run-head[data-side=b] .tag", "Re-run");
  await app.see(".run-head[data-side=b] .evidence", "get_reservation_details");
  await app.see(".run-head[data-side=a] .tag.wrong");
  assert.equal(provider.requests.length, 3);
  assert.ok(provider.requests[1].messages.at(-1).content.length > 1500, "the helper is sent the context");

  await app.stop();
  await app.start();
  await app.see("h1", "66 runs");
  await app.click(".tabs a", "Runs");
  await app.search("label:starved-helper");
  await app.see("h1", "1 of 66 runs");
  await app.click(".list-row", "Starved helper");
  await app.see(".labels li", "The f before the string is missing");
  await app.click(".labels li .link", "step 5");
  await app.seeOnScreen("[data-section='5'][aria-current=true] .tag.label", "starved-helper");
});
