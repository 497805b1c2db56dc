/** Fathom for one test: in Chromium, unless FATHOM_TEST_SHELL is "firefox" or "window". */

export { Key } from "./keys.js";
export { ROOT } from "./shell.js";

const SHELLS = {
  chromium: async () => (await import("./chromium.js")).Chromium,
  firefox: async () => (await import("./firefox.js")).Firefox,
  window: async () => (await import("./window.js")).Window,
};

const Shell = await SHELLS[process.env.FATHOM_TEST_SHELL ?? "chromium"]();

export function newApp(test, Kind = Shell) {
  const app = new Kind();
  test.after(() => app.discard());
  return app;
}
