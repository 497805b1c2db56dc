/** Takes the pictures in docs/images/. `scripts/screenshots` runs it. */

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../support/shell.js";
import { Window } from "../support/window.js";

const app = new Window();
const id = async (log) => (await app.fathom("runs", `source:${log}.jsonl`))[0].id;

/** Opens a route, and waits for the last thing that it draws. */
async function open(route, selector, text) {
  await app.go(route);
  await app.see(selector, text);
}

/** Each picture's name, and how to get there. */
const PICTURES = {
  overview: () => open("/overview", ".figure svg"),
  diff: async () =>
    open(`/compare/${await id("lease_depth1")}/${await id("lease_depth2")}`, ".diff-cell", "Nested run"),
  run: async () => open(`/runs/${await id("refunds_depth2")}?at=3.1.2`, "[data-section='3.1.2'] .printed"),
  reading: async () => open(`/runs/${await id("diary_depth1")}?at=3`, ".map-block"),
  async review() {
    await open("/review?q=depth:2+score:<1", ".new-queue", "match");
    await app.click(".new-queue .primary");
    await app.see(".queue .flags");
  },
  async notes() {
    const notes = [
      ["refunds_depth2", "3.1.2", "Searches for one keyword, and misses “money back”"],
      ["refunds_depth2_repeat2", "3.1.2", "Counts by keyword again"],
      ["refunds_depth2_repeat3", "3.1.2", "A keyword stands in for reading the tickets"],
      ["diary_depth1", "3", "Stops reading too early"],
      ["budget_depth2", "4", "Has the total, and checks it four more times"],
    ];
    for (const [log, step, text] of notes)
      await app.fathom("note", "add", await id(log), text, "--step", step);
    await open("/review/notes?find=starved-helper", ".candidate.open");
  },
  story: async () => open(`/stories/${(await app.fathom("story", "list"))[0].id}?present=3`, ".player h1"),
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES);
try {
  await app.fathom("demo");
  await app.start();
  await app.run(() => (document.documentElement.dataset.theme = "light"));
  for (const name of names) {
    if (!PICTURES[name])
      throw new Error(`The pictures are ${Object.keys(PICTURES).join(", ")}; not ${name}.`);
    await PICTURES[name]();
    let [last, picture] = [];
    await app.until("the screen to stand still", async () => {
      await sleep(500);
      [last, picture] = [picture, await app.driver.screenshot()];
      return last?.equals(picture);
    });
    const small = execFileSync("pngquant", ["--nofs", "--strip", "--speed", "1", "-"], { input: picture });
    writeFileSync(join(ROOT, "docs/images", `${name}.png`), small);
    console.log(`docs/images/${name}.png: ${Math.round(small.length / 1000)} kB`);
  }
} finally {
  await app.discard();
}
