/** What a test can do on a page of Fathom, in any shell. Every wait is on a condition. */

import * as inPage from "./in-page.js";
import { Key } from "./keys.js";
import { PATIENCE, poll } from "./waiting.js";

/** How each driver says that the page was reloaded while a script ran. */
const RELOADED = /context was destroyed|before the unload event|no such frame|destroyed before query/i;

const source = (script, ...values) => `(${script})(${values.join(", ")})`;
const literal = (value) => JSON.stringify(value);

export class Page {
  hasWaitedInVain = false;

  /** `driver` has `evaluate(source)`, `type(text)`, `chord(modifier, key)`, `screenshot()` and a `mouse`. */
  constructor(driver) {
    this.driver = driver;
  }

  async #evaluate(expression) {
    try {
      return await this.driver.evaluate(expression);
    } catch (error) {
      if (RELOADED.test(error.message)) return this.#evaluate(expression);
      throw error;
    }
  }

  /** Runs `script` in the page. Its arguments and its result are JSON. */
  run(script, ...values) {
    return this.#evaluate(source(script, ...values.map(literal)));
  }

  /** Runs `script` on the first element that matches `selector` and holds `text`. Null if there is none. */
  runOn(selector, text, script, ...values) {
    const element = source(inPage.locate, literal(selector), literal(text));
    return this.#evaluate(source(`(it) => it && ${source(script, "it", ...values.map(literal))}`, element));
  }

  async until(what, condition, patience = PATIENCE) {
    // A test's later steps build on its earlier ones, and would each use up the whole wait.
    const value = await poll(condition, this.hasWaitedInVain ? patience / 10 : patience);
    if (value) return value;
    this.hasWaitedInVain = true;
    const screen = await this.run(() => `${location.hash}\n${document.body.innerText.slice(0, 3000)}`);
    throw new Error(`Waited in vain for ${what}. The page shows ${screen}`);
  }

  has(selector, text = "") {
    return this.runOn(selector, text, () => true);
  }

  see(selector, text = "", patience = PATIENCE) {
    return this.until(`${selector} "${text}"`, () => this.has(selector, text), patience);
  }

  seeNo(selector, text = "") {
    return this.until(`no ${selector} "${text}"`, async () => !(await this.has(selector, text)));
  }

  /** Waits until the element is on the screen, and not merely in the page. */
  seeOnScreen(selector, text = "") {
    return this.until(`${selector} "${text}" on screen`, () =>
      this.runOn(selector, text, inPage.isUncovered),
    );
  }

  texts(selector) {
    return this.run(
      (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent),
      selector,
    );
  }

  go(route) {
    return this.run((route) => void (location.hash = route), route);
  }

  async click(selector, text = "") {
    await this.until(`a click on ${selector} "${text}"`, async () => {
      await this.run(inPage.nextIdleFrame);
      const point = await this.runOn(selector, text, inPage.aimAt);
      if (!point) return false;
      await this.driver.mouse.click(point.x, point.y);
      return this.run(inPage.endAim);
    });
  }

  async press(...keys) {
    await this.run(inPage.nextIdleFrame);
    await this.driver.type(keys.join(""));
  }

  async chord(modifier, key) {
    await this.run(inPage.nextIdleFrame);
    await this.driver.chord(modifier, key);
  }

  async fill(selector, text) {
    const focus = (field) => {
      field.focus();
      field.select?.();
      return document.activeElement === field;
    };
    await this.see(selector);
    await this.run(inPage.nextIdleFrame);
    await this.until(`the focus in ${selector}`, () => this.runOn(selector, "", focus));
    await this.driver.type(text);
  }

  async choose(selector, value) {
    const choose = (select, value) => {
      select.value = value;
      return select.dispatchEvent(new Event("change", { bubbles: true }));
    };
    await this.until(selector, () => this.runOn(selector, "", choose, value));
  }

  /** Selects `text` in the first passage under `selector` that holds it. */
  async select(selector, text) {
    await this.see(`${selector} [data-place]`, text);
    await this.runOn(`${selector} [data-place]`, text, inPage.selectText, text);
  }

  /** Types `typed` in the search box, and takes the line that shows `shown`. */
  async search(typed, shown = typed) {
    await this.chord(Key.CONTROL, "k");
    await this.see(".palette");
    await this.press(typed);
    await this.see("[cmdk-item][data-selected=true]", shown);
    await this.press(Key.ENTER);
    await this.seeNo(".palette, .screen[aria-busy=true]");
  }

  command(title) {
    return this.search(`>${title}`, title);
  }

  /** Waits for an import to end, and goes on from its screen. */
  async leaveImport() {
    await this.click(".import-screen a", "Open the overview");
    await this.seeNo(".import-screen");
  }

  /** Calls of the command `name` wait until `work` has ended, by when there must have been one. */
  async holding(name, work) {
    await this.run(inPage.watchCalls);
    await this.run((name) => {
      const hold = (window.calls.held[name] = {});
      hold.released = new Promise((release) => (hold.release = release));
      window.calls.names = [];
    }, name);
    await work();
    await this.until(`a call of ${name}`, () => this.run((name) => window.calls.names.includes(name), name));
    await this.run((name) => window.calls.held[name].release(), name);
  }

  /** The names of the commands that the page calls during `work`, and until none is under way, in order of name. */
  async callsDuring(work) {
    const isQuiet = async () => {
      const count = await this.run(() => window.calls.names.length);
      await this.run(inPage.nextIdleFrame);
      return this.run((count) => window.calls.pending === 0 && window.calls.names.length === count, count);
    };
    await this.run(inPage.watchCalls);
    await this.until("earlier calls to end", isQuiet);
    await this.run(() => void (window.calls.names = []));
    await work();
    await this.until("the calls to end", isQuiet);
    return (await this.run(() => window.calls.names)).sort();
  }
}
