/** The demo's stories on a phone, held upright and on its side. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNoOverflow, exported, fathom, PHONE, visit } from "./pages.js";

fathom("demo");
const [demo] = fathom("story", "list");
const experiment = fathom("story", "draft", "--experiment");
const stories = [
  { count: demo.slide_count, file: exported("story", "export", demo.id) },
  { count: experiment.story.slides.length, file: exported("story", "export", experiment.id) },
];

const STILL = { ...PHONE, reducedMotion: "reduce" };
const ON_ITS_SIDE = { ...STILL, viewport: { width: 844, height: 390 } };

/** The size in pixels at which each visible text is drawn, with the text. */
const textSizes = (page) =>
  page.locator(".player .slide").evaluate((slide) =>
    [...slide.querySelectorAll("*")]
      .filter((it) => it.checkVisibility() && [...it.childNodes].some((node) => node.data?.trim()))
      .map((it) => {
        const { a, b } = it.getScreenCTM?.() ?? { a: 1, b: 0 };
        return [parseFloat(getComputedStyle(it).fontSize) * Math.hypot(a, b), it.textContent];
      }),
  );

test("every text can be read, a chart's labels too, and no control covers a replay", async () => {
  let [figures, replays] = [0, 0];
  for (const { count, file } of stories)
    for (const screen of [STILL, ON_ITS_SIDE])
      await visit(file, screen, async (page) => {
        for (let seen = 0; seen < count; seen++) {
          await page
            .getByText(`${seen + 1} of ${count}`)
            .and(page.getByRole("status"))
            .waitFor();
          const tiny = (await textSizes(page)).filter(([size]) => size < 9);
          assert.deepEqual(tiny, []);
          await assertNoOverflow(page, ".player");
          figures += await page.locator(".player .slide-figure svg:visible").count();
          for (const track of await page.locator(".player .replay section").all()) {
            const [it, controls] = [
              await track.boundingBox(),
              await page.locator(".player .replay-foot").boundingBox(),
            ];
            assert.ok(it.y >= controls.y + controls.height || it.y + it.height <= controls.y + 1);
            replays++;
          }
          await page.keyboard.press("ArrowRight");
        }
      });
  assert.ok(figures >= 2 && replays >= 4, `${figures} figures and ${replays} replays`);
});

test("taps show all of a slide before they turn it", () =>
  visit(stories[0].file, STILL, async (page) => {
    const view = () =>
      page.evaluate(() => {
        const { scrollTop, scrollHeight, clientHeight } = document.querySelector(".player .slide-sheet");
        const place = parseInt(document.querySelector(".player-place").textContent);
        return { place, top: scrollTop, bottom: scrollTop + clientHeight, height: scrollHeight };
      });
    let scrolls = 0;
    for (let before = await view(); before.place < stories[0].count;) {
      const hasMore = before.height - before.bottom > 12;
      await page
        .getByRole("button", { name: "More below" })
        .waitFor({ state: hasMore ? "visible" : "hidden" });
      await page.touchscreen.tap(385, 400);
      const after = await view();
      assert.equal(after.place, before.place + (hasMore ? 0 : 1));
      if (hasMore) assert.ok(++scrolls && after.top > before.top && after.top < before.bottom);
      before = after;
    }
    assert.ok(scrolls > 0);
  }));
