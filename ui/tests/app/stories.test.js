import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key, newApp } from "../support/app.js";
import { call, run, step, writeLog } from "../support/logs.js";
import { gate, repl, SANDBOX_PATIENCE, scriptedProvider } from "../support/provider.js";

const LEASE = "Lease of Zorblat Ltd. The notice is 90 days.".padEnd(500, ".");
const HEADING = "Why Zorblat waited";

/** At depth 2, the helper is asked without the document. */
function writePair(folder) {
  const logs = join(folder, "logs");
  mkdirSync(logs);
  for (const [depth, sent, answer] of [
    [1, "Zorblat must give 90 days of notice. How long is the notice?", "90 days"],
    [2, "How long is the notice in {context}?", "30 days"],
  ]) {
    const steps = [
      step({
        message: "I will read the lease. It is /srv/ada/lease.txt, with DB_PASSWORD=Summer2024!",
        code: "print(context[:80])",
        stdout: LEASE.slice(0, 80),
        locals: { context: LEASE },
      }),
      step({ code: "print(llm_query(question))", stdout: answer, rlm_calls: [call(sent, answer)] }),
      step({ message: `FINAL(${answer})`, answer }),
    ];
    writeLog(join(logs, `${depth}.jsonl`), run({ depth, question: "What notice must Zorblat give?", steps }));
  }
  return logs;
}

test("stories", async (t) => {
  const app = newApp(t);
  await app.fathom("import", writePair(app.folder));
  await app.start();

  const slides = () =>
    app.run(() => [...document.querySelectorAll(".story-strip > li")].map(({ ariaLabel }) => ariaLabel));
  const seeSlide = (label) => app.see(`.story-strip > [aria-selected=true][aria-label^="${label}"]`);
  const valueOf = (selector) => app.run((selector) => document.querySelector(selector).value, selector);
  const openDiff = async () => {
    await app.click(".tabs a", "Compare");
    await app.click(".list-row");
    await app.see(".diff-head");
  };
  const openStory = async () => {
    await app.click(".tabs a", "Stories");
    await app.click(".story-row h2", "The lease");
    await app.see(".story-frame");
  };
  let edited;

  await t.test("a diff becomes a draft, which is edited", async () => {
    await app.click(".tabs a", "Stories");
    await app.see(".notice", "Tell the story");
    await openDiff();
    await app.chord(Key.SHIFT, "t");
    await seeSlide("Slide 1");
    await app.fill(".story-title", "The lease");
    await app.fill(".story-frame h1 textarea", HEADING.slice(0, 8));
    // The story is saved and read again in the middle of the word.
    const stored = async () =>
      JSON.stringify(await app.fathom("story", "show", (await app.fathom("story", "list"))[0].id));
    await app.until("the half heading to be saved", async () =>
      (await stored()).includes(`"${HEADING.slice(0, 8)}"`),
    );
    await app.see(".story-saved", "Saved");
    await app.press(HEADING.slice(8), Key.ESCAPE, "n", "Speak slowly", Key.ESCAPE);
    await app.chord(Key.ALT, Key.ARROW_DOWN);
    await seeSlide(`Slide 2: ${HEADING}`);
    await app.press("j", "h");
    await seeSlide("Slide 3, hidden");

    const before = await slides();
    await app.press(Key.DELETE, "d", "zzzy");
    await seeSlide("Slide 3, hidden");
    assert.deepEqual(await slides(), before);
  });

  await t.test("a word that is selected is hidden everywhere", async () => {
    await app.press("k", Key.ENTER);
    await app.run(() => document.activeElement.setSelectionRange(4, 11));
    await app.click(".hidden-text button", "Hide “Zorblat”");
    await app.see('.story-frame h1[data-blanked="Why █████ waited"]');
    await app.seeNo(".story-strip", "Zorblat");
    await app.see(".story-saved", "Saved");
    edited = await slides();
  });

  await t.test("a restart keeps it all", async () => {
    await app.stop();
    await app.start();
    await openStory();
    assert.deepEqual(await slides(), edited);
    await app.see(".hidden-text li", "Zorblat");
    await app.see(".hidden-text li", "places");
    await app.press("j");
    await seeSlide("Slide 2");
    assert.match(await valueOf(".speaker-notes textarea"), /Speak slowly$/);
  });

  await t.test("the arrow keys present it, without what is hidden", async () => {
    await app.press("p");
    await app.see(".player-place", `1 of ${edited.length - 1}`);
    await app.press(Key.ARROW_RIGHT);
    await app.see(".player h1", "Why █████ waited");
    await app.press(Key.ARROW_RIGHT, Key.ESCAPE);
    await seeSlide("Slide 4");
  });

  await t.test("an export lists its blanks, and takes one more and one fewer", async () => {
    const file = join(app.folder, "diff.html");
    await openDiff();
    await app.chord(Key.SHIFT, "x");
    await app.see(".blanks li", "DB_PASSWORD=Su…4!2 places");
    await app.click('.blanks [aria-label="Restore /srv/ada/lease.txt"]');
    await app.see(".blanks [data-restored]");
    await app.fill(".dialog input.input", `Zorblatt${Key.ENTER}`);
    await app.see(".blanks li", "ZorblattNo match");
    // Typed, with no Enter.
    await app.fill(".dialog input.input", "zorblat");
    await app.click(".dialog button", "Save…");
    await app.see(".toast", `Saved ${await app.saveFile("Export", file)}`);
    const page = readFileSync(file, "utf8");
    assert.ok(page.includes("It is /srv/ada/lease.txt, with DB_PASSWORD=█████"));
    assert.doesNotMatch(page, /Zorblat|Summer/);
  });

  await t.test("a quote from a run opens its source, and Back returns to its slide", async () => {
    await openDiff();
    await app.click("a", "Read the run");
    await app.select("[data-section='1']", "read the lease");
    await app.click("button", "Add to story");
    await app.click("[cmdk-item]", "The lease");
    await app.see(".toast", "Added as slide 5");
    await openStory();
    await app.see(".story-frame blockquote", "read the lease");
    await app.click(".story-frame .slide-source");
    await app.seeOnScreen(".focus", "read the lease");
    await app.chord(Key.ALT, Key.ARROW_LEFT);
    await seeSlide("Slide 5");

    await app.click("button", "Present from here");
    await app.click(".player .slide-source");
    await app.seeOnScreen(".focus", "read the lease");
    await app.chord(Key.ALT, Key.ARROW_LEFT);
    await app.see(".player blockquote", "read the lease");
    await app.press(Key.ESCAPE);
  });

  await t.test("a step is added by keyboard, and dragged", async () => {
    await seeSlide("Slide 5");
    await app.press(Key.HOME, "a");
    await app.click("[role=menuitem]", "Add a step");
    await app.see("[cmdk-item][data-selected=true]", "depth 1");
    await app.press(Key.ENTER);
    await app.see("[cmdk-item]", "Step 2");
    await app.press("step 2", Key.ENTER);
    await seeSlide("Slide 2");
    await app.seeNo("[role=dialog]");
    const middleOf = (slide) => {
      const { x, y, width, height } = slide.getBoundingClientRect();
      return [Math.round(x + width / 2), Math.round(y + height / 2)];
    };
    const [x, from] = await app.runOn(".story-strip > [aria-selected=true]", "", middleOf);
    const [, to] = await app.runOn(".story-strip > li", "", middleOf);
    const { mouse } = app.driver;
    await mouse.move(x, from);
    await mouse.down();
    await mouse.move(x, from - 20);
    // A drop lands where the page last saw the pointer, so it waits for the first slide to make room.
    let nudge = 1;
    await app.until("the first slide to make room", async () => {
      await mouse.move(x, to + (nudge *= -1));
      return app.runOn(".story-strip > li", "", (slide) => new DOMMatrix(slide.style.transform).f > 0);
    });
    await mouse.up();
    await seeSlide("Slide 1");
  });

  await t.test("a story is copied, removed and brought back", async () => {
    await app.press(Key.ESCAPE);
    await app.see("h1", "1 story");
    await app.press("d");
    await app.see(".story-row", "The lease (copy)");
    await app.press(Key.DELETE);
    await app.see("h1", "1 story");
    await app.press("z");
    await app.see("h1", "2 stories");
  });

  await t.test("a re-run is watched as a replay, which stays when it ends", async (t) => {
    const [first, second] = [gate(), gate()];
    const provider = await scriptedProvider(t, [
      [first, repl("print(context[:5])")],
      [second, "FINAL(90 days)"],
    ]);
    await openDiff();
    await app.click(".diff-head button", "Re-run");
    await app.fill("[name=endpoint]", provider.url + Key.ENTER);
    await app.see("button", "Watch as a replay", SANDBOX_PATIENCE);
    await app.click("button", "Watch as a replay");
    await app.see(".replay-controls", "Live");
    first.open();
    await app.see(".replay section:last-child .replay-turn", "", SANDBOX_PATIENCE);
    second.open();
    await app.click("a", "Read the diff");
    await app.see(".run-head[data-side=b] .evidence", "90 days");
  });

  await t.test("one click on the overview drafts the story of the experiment", async () => {
    await app.click(".tabs a", "Overview");
    await app.click(".title-row button", "Tell the story");
    await seeSlide("Slide 1: Does changing the depth");
  });
});
