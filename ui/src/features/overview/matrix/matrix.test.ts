import { expect, test } from "vitest";
import type { MatrixCell } from "../../../api/bindings";
import { destinationOf, textOf, toneOf, verdictOf } from "./cell";
import { moved } from "./cursor";

const cell = (facts: Partial<MatrixCell>): MatrixCell => ({
  runs: 1,
  scored: 1,
  right: 0,
  score: 0,
  has_own_score: false,
  standing: "wrong",
  run: "b",
  baseline: null,
  change: null,
  is_changed: false,
  is_highlighted: false,
  query: "run:b",
  ...facts,
});

test("a cell never passes a partial or missing score off as wrong", () => {
  const shown = (it: MatrixCell) => [toneOf(it), textOf(it), verdictOf(it)];
  expect(shown(cell({}))).toEqual(["wrong", null, "wrong"]);
  expect(shown(cell({ score: 0.42 }))).toEqual(["partial", ".42", "scored 0.42"]);
  expect(shown(cell({ scored: 0, score: null, standing: "unscored" }))).toEqual([
    "unscored",
    "?",
    "not scored",
  ]);
  expect(shown(cell({ runs: 3, scored: 2, right: 1, score: 0.5, standing: "tied" }))).toEqual([
    "tied",
    "1/2",
    "1 of 2 right, a tie · 1 not scored",
  ]);
});

test("a cell opens its diff, its run or its repeats", () => {
  const baseline = cell({ run: "a" });
  expect(destinationOf(cell({ baseline })).route).toBe("/compare/a/b");
  expect(destinationOf(cell({})).route).toBe("/runs/b");
  expect(destinationOf(cell({ baseline, runs: 2, query: "run:b,c" })).route).toBe("/runs?q=run%3Ab%2Cc");
});

test("the cursor crosses groups of any size, and stops at the edges", () => {
  const extents = [
    { rows: 2, columns: 20 },
    { rows: 3, columns: 5 },
  ];
  expect(moved({ group: 0, row: 1, column: 9 }, extents, 1)).toEqual({ group: 1, row: 0, column: 4 });
  expect(moved({ group: 1, row: 0, column: 4 }, extents, -1)).toEqual({ group: 0, row: 1, column: 4 });
  expect(moved({ group: 0, row: 0, column: 0 }, extents, -1, -1)).toEqual({ group: 0, row: 0, column: 0 });
  expect(moved({ group: 7, row: 7, column: 7 }, extents)).toEqual({ group: 1, row: 2, column: 4 });
});
