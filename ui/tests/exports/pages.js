/** Files that the real `fathom` writes from logs of our own, and a way to open them. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../support/chromium.js";
import { call, run, step, writeLines, writeLog } from "../support/logs.js";
import { BINARIES, ROOT } from "../support/shell.js";

export const HOSTILE = "</script><img src=x onerror=ran=1> ![](x.png) __FATHOM_DATA__ <!--";
export const SECRET = "Zanzibar";
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

export const folder = mkdtempSync(join(tmpdir(), "fathom-page-"));
const browser = await launchChromium();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function fathom(...words) {
  const command = ["--study", join(folder, "study"), "--json", ...words];
  const env = { ...process.env, FATHOM_UI: join(ROOT, "ui") };
  return JSON.parse(execFileSync(join(BINARIES, "fathom"), command, { env, stdio: "pipe" }));
}

let files = 0;
const newFile = () => join(folder, `${++files}.html`);

export function exported(...words) {
  const file = newFile();
  fathom(...words, "-o", file);
  return file;
}

/** An exported story with other slides in it: the command line drafts only some kinds. */
export function withSlides(original, slides) {
  const file = newFile();
  const json = JSON.stringify({ title: "Made up", story: { title: "Made up", slides }, runs: [] });
  const data = /(?<=<script type="application\/json" id="data">).*?(?=<\/script>)/s;
  writeFileSync(file, readFileSync(original, "utf8").replace(data, json));
  return file;
}

/** Imports two attempts at one sample and one at another, and gives their ids. */
export function importRuns() {
  const attempt = (id, depth, answer) => {
    const reply = `${answer} ${HOSTILE}`;
    const nested = depth === 2 ? run({ steps: [step({ message: HOSTILE, answer: reply })] }) : undefined;
    const steps = [
      step({
        message: HOSTILE,
        code: "print(context)",
        stdout: `${"wide".repeat(60)}\n${"line\n".repeat(9000)}the last line`,
      }),
      step({
        code: `print(llm_query("Who signed? " + context)) # ${HOSTILE}`,
        stdout: reply,
        rlm_calls: [call(`Who signed for ${SECRET}? ${HOSTILE}`, reply, nested)],
      }),
      step({ message: `FINAL(${answer})`, answer }),
    ];
    const log = run({ depth, steps, question: `Who signed the ${id} for ${SECRET}? ${HOSTILE}` });
    log.iterations[0].response += ` (${id})`;
    const path = writeLog(join(folder, `${id}-${depth}.jsonl`), log);
    return {
      id,
      dataset: "deeds",
      depth,
      answer,
      expected: "Ada",
      score: +(answer === "Ada"),
      trace_path: path,
    };
  };
  const rows = [
    attempt("lease", 1, "Ada"),
    attempt("lease", 2, `Nobody in ${SECRET}`),
    attempt("will", 1, "Ada"),
  ];
  fathom("import", ...rows.map((row) => row.trace_path), writeLines(join(folder, "results.jsonl"), rows));
  return rows.map(({ id, depth }) => fathom("runs", `sample:${id} depth:${depth}`)[0].id);
}

/** Opens a file offline and gives it to `use`. It must ask for nothing, report nothing, and run no text. */
export async function visit(file, options, use) {
  const page = await browser.newPage({ offline: true, ...options });
  const address = pathToFileURL(file).href;
  const events = [];
  page.on("request", (request) => request.url() !== address && events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(error.message));
  try {
    await page.goto(address);
    await page.locator("h1").first().waitFor();
    await page.evaluate(() => document.fonts.ready);
    await use(page);
    assert.deepEqual(events, []);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  } finally {
    await page.close();
  }
}

export async function assertNoMarkup(page) {
  assert.equal(await page.locator("#root :is(img, script, iframe, a:not([href^='#']))").count(), 0);
}

/** Nothing reaches past the side of the screen, or out of the box that should hold it. */
export async function assertNoOverflow(page, root) {
  const spilling = await page.locator(root).evaluate((root) =>
    [root, ...root.querySelectorAll("*")]
      .filter((element) => {
        const isCard = element.matches(".slide-card, .slide-words, .slide-attempt, .diff-cell, .box");
        const isOverfull =
          element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 8;
        return (isCard && isOverfull) || element.getBoundingClientRect().right > innerWidth + 1;
      })
      .map((element) => element.outerHTML.slice(0, 100)),
  );
  assert.deepEqual(spilling, []);
}

export async function printedPages(page) {
  const pdf = await page.pdf({ preferCSSPageSize: true });
  return pdf.toString("latin1").match(/\/Type \/Page\b/g).length;
}
