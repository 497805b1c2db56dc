import { expect, test } from "vitest";
import { cost, dollars, interval, percent, pValue, signedPoints, tokens } from "./amounts";

test("unknown is not zero", () => {
  expect([percent(null), dollars(null), interval(null)]).toEqual(["–", "–", "–"]);
  expect([percent(0), dollars(0)]).toEqual(["0.0%", "$0"]);
  expect(tokens(null, { token_basis: "unknown" })).toBe("–");
  expect(tokens(25_176, { token_basis: "partial" })).toBe("≥25.2k");
});

test("rounding keeps a number's meaning", () => {
  expect([0.0499, 0.05, 0.5078, 1].map(pValue)).toEqual(["p = 0.049", "p = 0.050", "p = 0.51", "p = 1"]);
  expect([0.0001, 0.9999, 1].map((share) => percent(share))).toEqual(["<0.1%", ">99.9%", "100.0%"]);
  expect([12.5, 0.0123, 0.000624].map(dollars)).toEqual(["$12.50", "$0.012", "$0.00062"]);
  expect(interval({ low: 0.7551, high: 0.7641 })).toBe("75.5–76.4");
});

test("a share is never rounded to all or nothing, and unknown is not zero", () => {
  expect([null, 0, 0.0001, 0.421, 0.9999, 1].map((share) => percent(share))).toEqual([
    "–",
    "0.0%",
    "<0.1%",
    "42.1%",
    ">99.9%",
    "100.0%",
  ]);
  expect([-0.084, -0.0001, 0.11].map(signedPoints)).toEqual(["−8.4", "0", "+11"]);
});

test("a cost says when it is an estimate or a lower bound", () => {
  expect(cost({ dollars: 0.0081, cost_basis: "estimated", cost_is_partial: true })).toBe("est. ≥$0.0081");
  expect(cost({ dollars: 1.5, cost_basis: "logged", cost_is_partial: false })).toBe("$1.50");
  expect(cost({ dollars: null, cost_basis: "unknown", cost_is_partial: false })).toBe("–");
});
