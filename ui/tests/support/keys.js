/** Special keys are WebDriver's characters, so that they can be part of a text to type. */

import input from "selenium-webdriver/lib/input.js";

export const { Key } = input;

/** What Playwright and Puppeteer call them. */
export const KEY_NAMES = {
  [Key.ALT]: "Alt",
  [Key.ARROW_DOWN]: "ArrowDown",
  [Key.ARROW_LEFT]: "ArrowLeft",
  [Key.ARROW_RIGHT]: "ArrowRight",
  [Key.ARROW_UP]: "ArrowUp",
  [Key.BACK_SPACE]: "Backspace",
  [Key.CONTROL]: "Control",
  [Key.DELETE]: "Delete",
  [Key.END]: "End",
  [Key.ENTER]: "Enter",
  [Key.ESCAPE]: "Escape",
  [Key.HOME]: "Home",
  [Key.SHIFT]: "Shift",
  [Key.SPACE]: "Space",
  [Key.TAB]: "Tab",
};
