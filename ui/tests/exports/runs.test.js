import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  assertNoMarkup,
  assertNoOverflow,
  exported,
  folder,
  HOSTILE,
  importRuns,
  PHONE,
  printedPages,
  visit,
} from "./pages.js";

importRuns();

async function assertReadable(page) {
  assert.ok((await page.locator(".page").innerText()).includes(HOSTILE));
  await assertNoMarkup(page);
  await assertNoOverflow(page, ".page");
}

test("a run stays text, fits a phone, prints, and says where a text is cut", () =>
  visit(exported("export", "html", "sample:lease depth:2"), PHONE, async (page) => {
    await page.locator("[data-section='2.1.1']").waitFor();
    await page.getByRole("button", { name: "Show more" }).click();
    await page.getByText("The rest is not in this file").waitFor();
    await assertReadable(page);
    assert.ok((await printedPages(page)) > 1);
  }));

test("a diff stays text, fits a phone, and opens its steps and its runs", () =>
  visit(exported("export", "html", "sample:lease"), PHONE, async (page) => {
    await page.locator("button.diff-cell:visible").first().press("Enter");
    await page.locator("[data-section='1']").first().waitFor();
    await assertReadable(page);
    await page.getByRole("link", { name: "Read the run" }).last().click();
    await page.getByRole("heading", { name: "How it ended" }).waitFor();
    await page.goBack();
    await page.locator(".diff-summary").waitFor();
  }));

test("other runs are a list to pick from, with no path in the file", async () => {
  const file = exported("export", "html");
  assert.ok(!readFileSync(file, "utf8").includes(folder));
  await visit(file, PHONE, async (page) => {
    await assertReadable(page);
    assert.equal(await page.getByRole("link").count(), 3);
    await page.getByRole("link", { name: "Sample will" }).click();
    await page.getByRole("heading", { level: 1, name: "Sample will, depth 1" }).waitFor();
  });
});

test("a page of whole texts is searched to their ends, and keeps its place on Back and reload", () =>
  visit(exported("export", "html", "--whole-texts"), PHONE, async (page) => {
    await page.getByRole("searchbox").fill("nobody in");
    await page.getByText("1 of 3 runs").waitFor();
    await page.getByRole("link", { name: "Sample lease, depth 2" }).click();
    await page.locator(".focus").waitFor();
    await page.getByRole("button", { name: "Who asked whom" }).click();
    await page.getByRole("treeitem", { name: "Run 2.1" }).click();
    await page.locator("[data-section='2.1'][aria-current=true]").getByText("Was asked").waitFor();

    await page.getByRole("searchbox").fill("the last line");
    await page.locator(".printed .focus").waitFor();
    await page.getByRole("searchbox").fill("");
    const top = () =>
      page.locator("[data-section='2']").evaluate((it) => Math.round(it.getBoundingClientRect().top));
    await page
      .locator("[data-section='2']")
      .evaluate((it) => scrollBy(0, it.getBoundingClientRect().top + 30));
    await page.reload();
    await page.locator("[data-section='2.1'][aria-current=true]").waitFor();
    assert.ok(Math.abs((await top()) + 30) <= 2, `step 2 is at ${await top()}`);

    await page.goBack();
    await page.getByText("1 of 3 runs").waitFor();
    assert.equal(await page.getByRole("searchbox").inputValue(), "nobody in");
  }));
