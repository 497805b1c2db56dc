import { expect, test } from "vitest";
import { duration, partialScore, totalTokens } from "./format";
import { nearestSection } from "./paths";

test("unknown is not zero, and a partial count says so", () => {
  const tokens = (input_tokens, output_tokens, token_basis) =>
    totalTokens({ input_tokens, output_tokens, token_basis });
  expect(tokens(null, null, "unknown")).toBe("–");
  expect(tokens(0, 0, "measured")).toBe("0");
  expect(tokens(14_000, 300, "partial")).toBe("≥14.3k");
  expect(tokens(900, null, "measured")).toBe("≥900");
  expect([null, 0.01, 9.96, 1234].map(duration)).toEqual(["–", "<0.1 s", "10 s", "1,234 s"]);
});

test("a partial score never reads as right or wrong", () => {
  expect([0.001, 0.5625, 0.999].map(partialScore)).toEqual(["<0.01", "0.56", ">0.99"]);
});

test("a place with no section of its own falls to the nearest above it", () => {
  const sections = ["task", "1", "1.2", "1.2.1", "end"];
  expect(["1.1", "1.2.1.4", "end", "12"].map((at) => nearestSection(sections, at))).toEqual([
    "1",
    "1.2.1",
    "end",
    "task",
  ]);
});
