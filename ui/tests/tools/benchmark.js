/** Times the real window on the studies that `scripts/benchmark` made. Usage: benchmark.js BINARIES STUDIES */

import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { run, step, writeLines } from "../support/logs.js";
import { Window } from "../support/window.js";

const [binaries, studies] = process.argv.slice(2).map((path) => resolve(path));
const TRIES = 40;
const SORTS = ["model", "depth", "score", "steps", "seconds", "ending", "answer", "dataset"];

/** From a change of route or a key to the frame in which `selector` matches something new. It runs in the page. */
async function timed({ route, key }, selector) {
  const old = new Map([...document.querySelectorAll(selector)].map((it) => [it, it.textContent]));
  const began = performance.now();
  if (route) location.hash = route;
  else document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  const isDrawn = () => [...document.querySelectorAll(selector)].some((it) => old.get(it) !== it.textContent);
  await new Promise((done) => {
    const observer = new MutationObserver(() => isDrawn() && done(observer.disconnect()));
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await new Promise(requestAnimationFrame);
  return performance.now() - began;
}

/** The longest frame while the element scrolls a screen at a time. It runs in the page. */
async function slowestFrame(selector) {
  const element = document.querySelector(selector);
  let [last, slowest] = [await new Promise(requestAnimationFrame), 0];
  for (let screen = 0; screen < 60; screen++) {
    element.scrollTop += 200;
    const now = await new Promise(requestAnimationFrame);
    [last, slowest] = [now, Math.max(slowest, now - last)];
  }
  return slowest;
}

async function inWindow(study, measure) {
  const app = Object.assign(new Window(), { binaries, study: join(studies, study) });
  try {
    await measure(app);
  } finally {
    await app.discard();
  }
}

async function percentiles(app, actions, selector) {
  const times = [];
  for (const action of actions) {
    times.push(await app.run(timed, action, selector));
    // A person looks before the next move, and what the last one began in the background ends.
    await sleep(300);
  }
  times.sort((a, b) => a - b);
  return [0.5, 0.95].map((share) => times[Math.ceil(times.length * share) - 1].toFixed(0)).join(" / ");
}

const each = (make) => Array.from({ length: TRIES }, (_, number) => make(number));
const ROW = ".list-row [role=gridcell]";

for (const count of [1000, 100_000]) {
  await inWindow(`${count}-runs`, async (app) => {
    const pairs = (await app.fathom("pairs", "dataset:set-1", "model:heron")).pairs.slice(0, TRIES);
    const id = (run) => run.id ?? run;
    await app.start();
    await app.see(".figure svg");
    const overview = await app.run(() => performance.now().toFixed(0));
    await app.go("/runs");
    await app.see(ROW);
    const tables = (filters) =>
      each((n) => {
        const query = `${filters[n % filters.length]} seconds:>${4 + n / 10}`;
        return { route: `/runs?tab=table&q=${encodeURIComponent(query)}` };
      });
    const sorts = each(
      (n) =>
        `/runs?sort=${SORTS[n % SORTS.length]}${n & 8 ? "&descending=yes" : ""}&q=steps:<${9 + (n >> 4)}`,
    );
    const results = {
      overview,
      filter: await percentiles(app, tables(["depth:2", "score:<1", "model:wren"]), ROW),
      word: await percentiles(app, tables(["ledger"]), ROW),
      sort: await percentiles(
        app,
        sorts.map((route) => ({ route })),
        ROW,
      ),
      open: await percentiles(
        app,
        pairs.map(({ a }) => ({ route: `/runs/${id(a)}` })),
        ".transcript .printed",
      ),
      diff: await percentiles(
        app,
        pairs.map(({ a, b }) => ({ route: `/compare/${id(a)}/${id(b)}` })),
        ".diff-cell",
      ),
    };
    await app.go("/review?q=score:<1");
    await app.see(".new-queue", "match");
    await app.click(".new-queue .primary");
    await app.see(".queue .printed");
    results.next = await percentiles(
      app,
      each(() => ({ key: "]" })),
      ".queue .printed",
    );
    console.log(`${count} runs, milliseconds at the median / 95th percentile:`, results);
  });
}

await inWindow("rows", async (app) => {
  await app.start();
  await app.see(".figure svg");
  await app.seeNo(".loading");
  const overview = await app.run(() => performance.now());
  const table = await app.run(timed, { route: "/runs" }, ROW);
  const frame = await app.run(slowestFrame, ".list [data-virtuoso-scroller]");
  console.log("A million rows, in milliseconds:", { overview, table, frame });
});

await inWindow("giants", async (app) => {
  await app.start();
  await app.see("main h1");
  for (const name of ["long", "loud"]) {
    const [{ id }] = await app.fathom("runs", `source:${name}.jsonl`);
    const open = await app.run(timed, { route: `/runs/${id}` }, ".transcript .printed");
    console.log(`${name}.jsonl, in milliseconds:`, {
      open,
      frame: await app.run(slowestFrame, ".transcript"),
    });
  }
});

rmSync(join(studies, "watching"), { recursive: true, force: true });
await inWindow("watching", async (app) => {
  const steps = each((number) => step({ code: "look()", stdout: `Sighting ${number}` })).slice(0, 21);
  const { run_metadata: metadata, iterations } = run({ steps });
  const [folder, delays] = [join(app.folder, "live"), []];
  mkdirSync(folder);
  const log = writeLines(join(folder, "log.jsonl"), [metadata, iterations.shift()]);
  await app.start();
  await app.click(".welcome button", "Watch a folder");
  await app.chooseFile("Watch a folder", folder);
  await app.seeNo(".welcome");
  await app.go(`/runs/${(await app.fathom("runs"))[0].id}`);
  await app.see(".printed");
  for (const { iteration, ...rest } of iterations) {
    const began = performance.now();
    appendFileSync(log, `${JSON.stringify({ iteration, ...rest })}\n`);
    await app.see(`.outline-row[title^='${iteration} ']`);
    delays.push(Math.round(performance.now() - began));
  }
  console.log("From a line in a watched log to the screen, in milliseconds:", {
    longest: Math.max(...delays),
  });
});
