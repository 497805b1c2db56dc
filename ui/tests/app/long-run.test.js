import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { call, run, step, writeLog } from "../support/logs.js";
import { repl, SANDBOX_PATIENCE, scriptedProvider } from "../support/provider.js";

const LINES = "__init__\na*b*c\n# note\ncosts $5 and $10\n\\boxed{\\frac{1}{2}}";
const TAGS = `<TITLE>x</TITLE> <class 'str'> <think>y</think> <a href="/x">y</a> <img src="x.png"> ![](x.png)`;

test("a long run with long texts and no context", async (t) => {
  const app = newApp(t);
  const steps = Array.from({ length: 300 }, (_, index) =>
    step({ code: `print(${index})`, stdout: `${index}\n` }),
  );
  steps[1] = step({ message: "😀 A heron stands here." });
  steps[2] = step({
    code: "print(blob)",
    stdout: `${"x".repeat(5_000_000)} 天气 kingfisher`,
    stderr: "\u001b[31mValueError\u001b[0m: bad\u001b[3",
    locals: { items: Array.from({ length: 200_000 }, () => 7) },
  });
  steps[0] = step({ message: LINES, code: "ask()", rlm_calls: [call(TAGS, "9007199254740993")] });
  const calls = Array.from({ length: 500 }, (_, index) =>
    call(`Part ${index}`, index === 150 ? "A heron." : "Nothing."),
  );
  steps[289] = step({ code: "replies = [llm_query(part) for part in parts]", rlm_calls: calls });
  await app.fathom("import", writeLog(join(app.folder, "long.jsonl"), run({ steps })));
  await app.start();
  await app.click(".tabs a", "Runs");
  await app.click(".list-row", "made-up");

  await t.test("long text opens as a preview with its true size, and colour codes are hidden", async () => {
    const seeShort = async (selector, text) => {
      await app.see(selector, text);
      assert.ok((await app.runOn(selector, text, (it) => it.textContent.length)) < 5000);
    };
    await seeShort("[data-section='3'] .printed", "5,000,014 characters");
    assert.equal(
      await app.run(() => document.querySelector(".printed.failed .text").innerText.trim()),
      "ValueError: bad",
    );
    await app.click("[data-section='3'] .fold > button", "items");
    await seeShort(".variables dd", "characters, 1 line in all");
    await app.click(".outline-row[title^='3 ']");
    await app.press("o");
    await app.see(".original", "print(blob)");
    await app.press(Key.ESCAPE);
    await app.seeNo(".dialog");
  });

  await t.test("line breaks, tags, dollars and backslashes show, and are selected, as written", async () => {
    for (const text of [LINES, TAGS, "9007199254740993"]) {
      await app.select("[data-section='1']", text);
      assert.equal(await app.run(() => getSelection().toString()), text);
    }
    assert.ok(!(await app.has("[data-section='1'] :is(img, a)")));
    await app.run(() => getSelection().removeAllRanges());
  });

  await t.test("text from an input method reaches the search box once", async () => {
    await app.chord(Key.CONTROL, "k");
    await app.see(".palette");
    // A test has no input method, so this sends what one does, and confirms with Enter.
    await app.run(() => {
      const box = document.activeElement;
      box.dispatchEvent(new CompositionEvent("compositionstart", { bubbles: true }));
      for (const text of ["nei", "neibu", "内部"]) {
        box.select();
        document.execCommand("insertText", false, text);
      }
      box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", isComposing: true, bubbles: true }));
      box.dispatchEvent(new CompositionEvent("compositionend", { data: "内部", bubbles: true }));
    });
    await app.see(".palette b", "内部");
    assert.equal(await app.run(() => document.activeElement.value), "内部");
    await app.press(Key.ESCAPE);
    await app.seeNo(".palette");
  });

  await t.test("find counts what is off screen, opens it, and wraps", async () => {
    await app.press("f");
    await app.fill(".find-bar input", "heron");
    await app.seeOnScreen("[data-section='2'] .focus", "heron");
    await app.see(".find-bar output", "1 of 2");
    assert.deepEqual(await app.texts(".focus"), ["heron"]);
    await app.press(Key.ENTER);
    await app.see(".find-bar output", "2 of 2");
    await app.seeOnScreen("[data-call='290.151'] .focus", "heron");
    await app.press(Key.ENTER);
    await app.seeOnScreen("[data-section='2'] .focus", "heron");
    await app.press(Key.ESCAPE);
  });

  await t.test("a hit at the end of five megabytes opens there", async () => {
    await app.search("kingfisher");
    await app.click(".list-row.hit", "kingfisher");
    await app.seeOnScreen("[data-section='3'] .focus", "kingfisher");
  });

  await t.test("a re-run asks for the context that the log lacks", async (t) => {
    const provider = await scriptedProvider(t, [
      [repl('answer["content"] = context[:8]\nanswer["ready"] = True'), "FINAL(attached)"],
    ]);
    const context = join(app.folder, "context.txt");
    writeFileSync(context, "attached".padEnd(500, "."));
    await app.chord(Key.SHIFT, "r");
    await app.see(".dialog .callout", "does not hold this sample's context");
    await app.fill("[name=endpoint]", provider.url);
    await app.fill("[name=context]", join(app.folder, "missing.txt") + Key.ENTER);
    await app.see(".dialog [role=alert]", "missing.txt");
    await app.fill("[name=context]", context + Key.ENTER);
    await app.see(".run-head[data-side=b] .evidence", "attached", SANDBOX_PATIENCE);
  });
});
