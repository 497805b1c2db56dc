import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { Key, newApp } from "../support/app.js";
import { cutRun, writeLog } from "../support/logs.js";

/** Runs in the page. */
async function violations() {
  const rules = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
  await Promise.all(
    document
      .getAnimations()
      .filter((it) => it instanceof CSSTransition)
      .map((it) => it.finished),
  );
  // Matrix cells and thumbnails are named in words, and not by the signs that they show.
  const off = { "label-content-name-mismatch": { enabled: false } };
  const found = await window.axe.run({ runOnly: rules, rules: off, resultTypes: ["violations"] });
  // A list's grid takes the focus, and its keys scroll the rows.
  const isExcused = (id, html) => id === "scrollable-region-focusable" && html.includes("virtuoso-scroller");
  return found.violations.flatMap(({ id, nodes }) =>
    nodes
      .filter(({ html }) => !isExcused(id, html))
      .map(({ html, failureSummary }) => [`${id}: ${failureSummary.replace(/\s+/g, " ")}`, html]),
  );
}

test("axe finds no fault against WCAG 2.1 AA, in either theme", async (t) => {
  const app = newApp(t);
  const faults = new Set();
  const kinds = new Set();
  const check = async (name) => {
    for (const theme of ["light", "dark"]) {
      await app.run((theme) => void (document.documentElement.dataset.theme = theme), theme);
      for (const [fault, html] of await app.run(violations)) {
        const kind = fault + /class="[^"]*"/.exec(html);
        if (!kinds.has(kind)) faults.add(`${name}, ${theme}: ${html.slice(0, 160)} ${fault}`);
        kinds.add(kind);
      }
    }
  };
  await app.start();
  await app.run(`() => { ${axe.source} }`);
  await app.see(".welcome");
  await check("the empty study");

  await app.fathom("demo");
  const id = async (log) => (await app.fathom("runs", `source:${log}.jsonl`))[0].id;
  const [a, b, [story]] = [
    await id("lease_depth1"),
    await id("lease_depth2"),
    await app.fathom("story", "list"),
  ];
  for (const text of ["Asks twice", "Asks a helper twice", "Slow"]) await app.fathom("note", "add", b, text);
  const screens = {
    "/overview": ".figure svg",
    "/overview/figures": ".figure svg",
    "/overview/repeats": "main table",
    "/overview/scores": "main table",
    "/overview/prices": "main [role=gridcell]",
    "/overview/corrections": "main h1, main h2",
    "/runs": ".list-row [role=gridcell]",
    "/runs?q=days": ".list-row.hit mark",
    [`/runs/${b}`]: ".printed",
    "/compare": ".list-row [role=gridcell]",
    "/compare?a=depth:1&b=depth:2": ".screen:has(.reasons dt) .list-row [role=gridcell]",
    [`/compare/${a}/${b}`]: ".diff-cell",
    [`/replay/${a}/${b}`]: ".replay-controls",
    "/review/notes?find=hallucination": ".board:has(.of-group mark) .candidate.open",
    "/review/codebook": "main h1, main h2",
    "/review/similar": ".candidate.open",
    "/review/counts": "main table",
    "/review/agreement": "main table",
    "/review/judge": ".model-picker",
    "/stories": ".list-row h2",
    [`/stories/${story.id}`]: ".slide",
    [`/stories/${story.id}?present=3`]: ".player h1",
    "/ask": ".model-picker",
    "/import": ".run-preview",
    "/sources": "main h1",
    "/review": ".new-queue",
  };
  for (const [route, drawn] of Object.entries(screens)) {
    await app.go(route);
    await app.see(drawn);
    await check(route);
  }
  await app.click(".new-queue .primary");
  await app.see(".queue .transcript");
  await check("a queue");

  const dialogs = [
    ["/overview", ".habits-panel", () => app.click(".habits-panel button", "All habits")],
    [`/runs/${b}`, ".printed", () => app.chord(Key.SHIFT, "r")],
    [`/runs/${b}`, ".printed", () => app.chord(Key.SHIFT, "c")],
    ["/runs", ".run-row", () => app.chord(Key.CONTROL, "e")],
    ["/runs", ".run-row", () => app.chord(Key.CONTROL, "k")],
    [`/runs/${b}`, ".codes h3", () => app.press("+")],
    ["/review/notes", ".note-card", () => app.press("l")],
    ["/review/notes", ".note-card", () => app.click("button", "Let a model help")],
    ["/review/codebook", ".code-list", () => app.press("t")],
    ["/runs", ".run-row", () => app.press("?")],
    ["/runs", ".run-row", () => app.chord(Key.CONTROL, "o")],
    ["/runs", ".run-row", () => app.command("Rename this study")],
  ];
  for (const [route, drawn, open] of dialogs) {
    await app.go(route);
    await app.see(drawn);
    await open();
    await app.see("[role=dialog], .palette");
    await check(`the dialog of ${open}`);
    await app.press(Key.ESCAPE);
    await app.seeNo("[role=dialog], .palette");
  }

  await app.fathom("import", writeLog(join(app.folder, "cut.jsonl"), cutRun()));
  await app.go(`/runs/${await id("cut")}?at=1`);
  await app.click(".cut-note button", "Go to the cut");
  await app.see(".unshown");
  await check("a cut output");
  await app.click(".callout button", "See what changed");
  await app.see(".prompt-change.dropped");
  await check("a prompt's changes");
  assert.equal(faults.size, 0, [...faults].join("\n"));
});
