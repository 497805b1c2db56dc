import { expect, test } from "vitest";
import { keyOf } from "./keys";

test("keys are named by what they type, on any layout", () => {
  expect(keyOf({ key: "R", shiftKey: true })).toBe("Shift R");
  expect(keyOf({ key: "R" })).toBe("R");
  expect(keyOf({ key: "1", shiftKey: true })).toBe("1");
  expect(keyOf({ key: "[", ctrlKey: true, altKey: true })).toBe("[");
  expect(keyOf({ key: "k", metaKey: true })).toBe("Mod K");
  expect(keyOf({ key: "ArrowLeft", altKey: true })).toBe("Alt ←");
});
