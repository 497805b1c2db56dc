/**
 * Times one scene in the real window for `scripts/benchmark`, and prints its seconds as JSON.
 * Usage: benchmark.js BINARIES STUDY SCENE TRIES
 */

import { appendFileSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { run, step, writeLines } from "../support/logs.js";
import { Window } from "../support/window.js";
import * as inPage from "./timing.js";

const [binaries, study, scene, tries] = process.argv.slice(2);
const SORTS = ["model", "depth", "score", "steps", "seconds", "ending", "answer", "dataset"];
const ROW = ".list-row [role=gridcell]";
/** A person looks before the next move, and what the last one began in the background ends. */
const PAUSE_MILLISECONDS = 150;

const each = (make) => Array.from({ length: Number(tries) }, (_, number) => make(number));
const sinceStart = (app) => app.run(() => performance.now() / 1000);

async function timeEach(app, moves, selector, after = () => {}) {
  const times = [];
  for (const move of moves) {
    times.push(await app.run(inPage.timed, move, selector));
    await sleep(PAUSE_MILLISECONDS);
    await after();
  }
  return times;
}

/** No two tries have the same query, so that no answer is in a cache, and each shows other rows than the last. */
const filtered = (filters) =>
  each((n) => {
    const query = `${filters[n % filters.length]} seconds:>${4 + n / 10}`;
    return { route: `/runs?tab=table&q=${encodeURIComponent(query)}` };
  });

const sorted = each((n) => ({
  route: `/runs?sort=${SORTS[n % SORTS.length]}${n & 8 ? "&descending=yes" : ""}&q=steps:<${9 + (n >> 4)}`,
}));

async function moves(app) {
  const { pairs } = await app.fathom("pairs", "dataset:set-1", "model:heron");
  await app.start();
  await app.see(".figure svg");
  const start = await sinceStart(app);
  await app.go("/runs");
  await app.see(ROW);
  const [times, tables] = [{}, []];
  const keepTable = async () => tables.push(await app.run(inPage.tableOnScreen));
  times["Filter"] = await timeEach(app, filtered(["depth:2", "score:<1", "model:wren"]), ROW, keepTable);
  const withWord = filtered(["ledger depth:1", "ledger depth:2"]);
  times["Filter by a word that nearly every run holds"] = await timeEach(app, withWord, ROW);
  times["Sort"] = await timeEach(app, sorted, ROW);
  const opened = each((n) => ({ route: `/runs/${pairs[n].a.id}` }));
  times["Open a run"] = await timeEach(app, opened, ".transcript .printed");
  const diffed = each((n) => ({ route: `/compare/${pairs[n].a.id}/${pairs[n].b.id}` }));
  times["Diff"] = await timeEach(app, diffed, ".diff-cell");
  await app.go("/review?q=score:<1");
  await app.see(".new-queue", "match");
  await app.click(".new-queue .primary");
  await app.see(".queue .printed");
  const onwards = each(() => ({ key: "]" }));
  times["Next in a queue"] = await timeEach(app, onwards, ".queue .printed");
  await app.run(inPage.becomeBare, tables);
  const redrawn = each((table) => ({ table }));
  times["A bare page redraws the table"] = await timeEach(app, redrawn, "td");
  return { start, moves: times };
}

const openAndScroll = async (app, route, selector, scroller) => ({
  open: await app.run(inPage.timed, { route }, selector),
  frame: await app.run(inPage.slowestFrame, scroller),
});

async function overview(app) {
  await app.start();
  await app.see(".figure svg");
  await app.seeNo(".loading");
  const start = await sinceStart(app);
  return { start, table: await openAndScroll(app, "/runs", ROW, ".list [data-virtuoso-scroller]") };
}

async function giants(app) {
  await app.start();
  await app.see("main h1");
  const times = {};
  for (const name of ["long", "loud"]) {
    const [{ id }] = await app.fathom("runs", `source:${name}.jsonl`);
    times[name] = await openAndScroll(app, `/runs/${id}`, ".transcript .printed", ".transcript");
  }
  return times;
}

async function watching(app) {
  const steps = each((number) => step({ code: "look()", stdout: `Sighting ${number}` })).slice(0, 21);
  const { run_metadata: metadata, iterations } = run({ steps });
  const [folder, delays] = [join(app.folder, "live"), []];
  mkdirSync(folder);
  const log = writeLines(join(folder, "log.jsonl"), [metadata, iterations.shift()]);
  await app.start();
  await app.click(".welcome button", "Watch a folder");
  await app.chooseFile("Watch a folder", folder);
  await app.leaveImport();
  await app.go(`/runs/${(await app.fathom("runs"))[0].id}`);
  await app.see(".printed");
  for (const { iteration, ...rest } of iterations) {
    const began = performance.now();
    appendFileSync(log, `${JSON.stringify({ iteration, ...rest })}\n`);
    await app.see(`.outline-row[title^='${iteration} ']`);
    delays.push((performance.now() - began) / 1000);
  }
  return delays;
}

const app = Object.assign(new Window(), { binaries: resolve(binaries), study: resolve(study) });
try {
  console.log(JSON.stringify(await { moves, overview, giants, watching }[scene](app)));
} finally {
  await app.discard();
}
