import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import {
  assertNoMarkup,
  assertNoOverflow,
  exported,
  fathom,
  folder,
  HOSTILE,
  importRuns,
  PHONE,
  printedPages,
  SECRET,
  visit,
  withSlides,
} from "./pages.js";
import { everyKind } from "./slides.js";

const [first, second] = importRuns();
const { id, story } = fathom("story", "draft", first, second);
const count = story.slides.filter(({ hidden }) => !hidden).length;
const file = exported("story", "export", id);

const isOn = (page, number) =>
  page.getByText(`${number} of ${count}`).and(page.getByRole("status")).waitFor();

async function onEachSlide(page, slides, check) {
  for (let seen = 0; seen < slides; seen++) {
    await check();
    await page.keyboard.press("ArrowRight");
  }
}

test("a story of six slides or more is under 1 MB", () => {
  assert.ok(count >= 6, `${count} slides`);
  assert.ok(statSync(file).size < 1_000_000, `${statSync(file).size} bytes`);
});

test("keys, clickers and clicks turn the slides", () =>
  visit(file, {}, async (page) => {
    const presses = [
      ["ArrowLeft", 1],
      ["ArrowRight", 2],
      ["Space", 3],
      ["PageDown", 4],
      ["PageUp", 3],
      ["Shift+Space", 2],
      ["End", count],
      ["ArrowRight", count],
      ["ArrowLeft", count - 1],
      ["Escape", count - 1],
      ["Escape", count - 1],
      ["Home", 1],
    ];
    for (const [key, number] of presses) {
      await page.keyboard.press(key);
      await isOn(page, number);
    }
    await page.mouse.click(1200, 20);
    await isOn(page, 2);
    await page.mouse.click(20, 20);
    await isOn(page, 1);
  }));

test("a swipe turns the slide", () =>
  visit(file, PHONE, async (page) => {
    const screen = await page.context().newCDPSession(page);
    for (const [type, x] of [["touchStart", 300], ["touchMove", 200], ["touchMove", 100], ["touchEnd"]]) {
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints: x ? [{ x, y: 300 }] : [] });
    }
    await isOn(page, 2);
  }));

test("markup in a story stays text", () =>
  visit(file, {}, async (page) => {
    let text = "";
    await onEachSlide(page, count, async () => {
      text += await page.locator(".player").innerText();
      await assertNoMarkup(page);
    });
    assert.ok(text.includes(HOSTILE), text);
  }));

test("hidden text, paths and run ids are not in the file", () => {
  assert.ok(readFileSync(file, "utf8").includes(SECRET));
  fathom("story", "hide", id, SECRET.toUpperCase());
  const bytes = readFileSync(exported("story", "export", id), "utf8").toLowerCase();
  for (const text of [SECRET, folder, first, second]) assert.ok(!bytes.includes(text.toLowerCase()), text);
});

test("a story fits a phone, and prints one slide to a page", () =>
  visit(file, PHONE, async (page) => {
    await onEachSlide(page, count, () => assertNoOverflow(page, ".player"));
    assert.equal(await printedPages(page), count);
  }));

test("no kind of slide overflows a screen or a sheet of paper, however long its text", async () => {
  const slides = ["short", "usual", "long"].flatMap(everyKind);
  for (const screen of [PHONE, { viewport: { width: 1280, height: 720 } }]) {
    await visit(withSlides(file, slides), screen, async (page) => {
      await onEachSlide(page, slides.length, () => assertNoOverflow(page, ".player"));
      const cutOff = await page
        .locator(".handout .slide-sheet")
        .evaluateAll((sheets) => sheets.filter((it) => it.scrollHeight > it.clientHeight + 1).length);
      assert.equal(cutOff, 0);
      assert.equal(await printedPages(page), slides.length);
    });
  }
});

test("a figure follows the theme, and prints light", () =>
  visit(
    withSlides(
      file,
      everyKind("usual").filter(({ body }) => body.kind === "figure"),
    ),
    { colorScheme: "dark" },
    async (page) => {
      const looks = () =>
        page
          .locator(".slide-figure > div:has(svg:visible)")
          .evaluateAll((all) => all.map((it) => it.className));
      assert.deepEqual(await looks(), ["for-dark"]);
      await page.emulateMedia({ media: "print" });
      assert.deepEqual(await looks(), ["for-light"]);
    },
  ));

const [words, replay] = everyKind("usual").filter(({ body }) => ["words", "replay"].includes(body.kind));
const times = (page) => page.locator(".player .slide-facts > :first-child dd").allInnerTexts();

test("a replay plays, pauses, scrubs and steps, and leaves the arrows to the player", () =>
  visit(withSlides(file, [replay, words]), {}, async (page) => {
    await page.getByRole("button", { name: "Pause" }).waitFor();
    await page.waitForFunction(() => document.querySelector(".player input").valueAsNumber > 0);
    await page.keyboard.press("k");
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
    await page.getByRole("slider").fill("25");
    assert.deepEqual(await times(page), ["10 s", "10 s"]);
    assert.equal(await page.locator(".player .slide-verdict").count(), 0);
    const parts = page.locator(".player .replay section:first-child .slide-map-bar i");
    assert.equal(await parts.count(), 0);
    await page.keyboard.press(".");
    assert.deepEqual(await times(page), ["20 s", "20 s"]);
    assert.equal(await parts.count(), 2);
    await page.keyboard.press(",");
    assert.deepEqual(await times(page), ["0 s", "0 s"]);
    await page.keyboard.press("ArrowRight");
    await page.getByText("2 of 2").waitFor();
  }));

test("with reduced motion, a replay waits at its end", () =>
  visit(withSlides(file, [replay]), { reducedMotion: "reduce" }, async (page) => {
    await page.getByRole("button", { name: "Replay" }).waitFor();
    assert.deepEqual(await times(page), ["1 min 40 s", "3 min 20 s"]);
  }));
