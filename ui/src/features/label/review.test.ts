import { expect, test } from "vitest";
import type { FlagState, FlagView, RunReview } from "../../api/bindings";
import { currentFlag, firstOfEachCode, ownRemark, pinsOf } from "./review";

const flag = (code: string, state: FlagState, step = "1"): FlagView => ({
  run: "run",
  code,
  detector: code,
  is_judged: false,
  rank: null,
  step,
  quote: null,
  span: null,
  reliability: null,
  evidence: "",
  state,
});

test("the keys decide on the chosen flag only while it is open", () => {
  const flags = [flag("stall", "rejected"), flag("gave-up", "open"), flag("cut-off", "open")];
  expect(currentFlag(flags, "cut-off")?.code).toBe("cut-off");
  expect(currentFlag(flags, "stall")?.code).toBe("gave-up");
  expect(currentFlag(flags.slice(0, 1), null)).toBeUndefined();
});

test("with none chosen, they decide on the likeliest cause", () => {
  const flags = [
    flag("out-of-steps", "open"),
    { ...flag("stall", "open"), rank: 1 },
    { ...flag("gave-up", "open"), rank: 0 },
  ];
  expect(currentFlag(flags, null)?.code).toBe("gave-up");
});

test("a code flagged in several nested runs is one decision", () => {
  const flags = [flag("stall", "open", "2"), flag("stall", "open", "2.1.3")];
  expect(firstOfEachCode(flags)).toEqual([flags[0]]);
});

test("a colleague's pin is shown, and is not the user's to move", () => {
  const remark = { kind: "decisive_step", step: "3" } as const;
  const review: RunReview = {
    author: "me",
    flags: [],
    marks: [{ run: "run", author: "them", remark, removed: false, changed: "" }],
  };
  expect(pinsOf(review)).toEqual([{ step: "3", author: "them" }]);
  expect(ownRemark(review, "decisive_step")).toBeUndefined();
});
