import { expect, test } from "vitest";
import { diffRoute, pairListRoute } from "../routes";
import { listIn } from "./pairs";

const listAt = (route: string) => listIn(new URLSearchParams(route.split("?")[1]));

test("a list survives its own address, and that of a diff opened from it", () => {
  for (const list of [
    { query: "model:a&b", change: "broke" },
    { a: 'depth:1 "a phrase"', b: "condition:m/depth-2", only: "unpaired" },
  ]) {
    expect(listAt(pairListRoute(list))).toEqual(list);
    expect(listAt(diffRoute("x", "y", { ...list, index: 3 }))).toEqual(list);
  }
});

test("one side alone, or an unknown kind, leaves all depth pairs", () => {
  expect(listAt("/compare?a=depth:1&change=toString")).toEqual({ query: "", change: null });
});
