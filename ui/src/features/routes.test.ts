import { expect, test } from "vitest";
import { orderedDiffRoute, positionIn, runRoute } from "./routes";

test("a span survives the trip through an address", () => {
  for (const place of [
    { step: "3.2.1", field: "code", index: 0 },
    { step: null, field: "answer", index: 0 },
  ]) {
    const span = { place, start: 0, end: 7 };
    expect(positionIn(new URLSearchParams(runRoute("id", span).split("?")[1])).focus).toEqual(span);
  }
});

test("the lower depth stands left, unless it is a re-run of the other", () => {
  const [deep, shallow] = [
    { id: "deep", depth: 2, parent: null },
    { id: "shallow", depth: 1, parent: null },
  ];
  const rerun = { id: "rerun", depth: 1, parent: "deep" };
  expect(orderedDiffRoute(deep, shallow)).toBe("/compare/shallow/deep");
  expect(orderedDiffRoute(rerun, deep)).toBe("/compare/deep/rerun");
  expect(orderedDiffRoute(deep, rerun)).toBe("/compare/deep/rerun");
});
