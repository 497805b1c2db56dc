import { expect, test } from "vitest";
import type { Moment, Track } from "../../api/bindings";
import { clockTime, happeningAt, speedFor, speedName, stopsOf, tokensAt } from "./clock";
import { replaced } from "./replaced";

const moment = (level: number, start: number, seconds: number, tokens: number | null) =>
  ({ level, start, seconds, tokens }) as Moment;
const track = (...moments: Moment[]) => ({ seconds: 30, moments }) as Track;

test("a replay takes about twenty seconds, at a round speed", () => {
  for (const seconds of [0.01, 3, 19, 45, 130, 777, 90_000]) {
    expect(seconds / speedFor(seconds)).toBeGreaterThan(14);
    expect(seconds / speedFor(seconds)).toBeLessThan(27);
  }
  const names = [0, 2, 12, 205].map((seconds) => speedName(speedFor(seconds)));
  expect(names).toEqual(["Real time", "Slowed 10×", "Real time", "10× speed"]);
});

test("tokens count when a moment ends, and unknown is not zero", () => {
  const partial = track(moment(0, 0, 10, 500), moment(1, 2, 3, null));
  expect([0, 5, 10].map((time) => tokensAt(partial, time))).toEqual(["0", "–", "≥500"]);
  expect(tokensAt(track(moment(0, 0, 10, 1500)), 10)).toBe("1.5k");
  expect(tokensAt(track(moment(0, 0, 10, null)), 0)).toBe("Not logged");
});

test("each step stops where something new is happening", () => {
  const [turn, helper, deeper] = [moment(0, 0, 30, 1), moment(1, 5, 10, 1), moment(2, 7, 1, 1)];
  const run = track(turn, helper, deeper);
  expect(stopsOf([run])).toEqual([0, 5, 7, 30]);
  expect(happeningAt(run, 7)).toEqual({ turn, helpers: [deeper, helper] });
  expect(happeningAt(run, 30)).toEqual({ turn, helpers: [] });
});

test("the clock never shows sixty seconds", () => {
  expect([59.6, 3725].map((seconds) => clockTime(seconds, 4000))).toEqual(["1 min 0 s", "1 h 2 min"]);
});

test("an edit changes one of two parts that read the same", () => {
  const parts = [{ text: "a" }, { text: "a" }];
  expect(replaced({ parts }, parts[1] ?? {}, { text: "b" })).toEqual({
    parts: [{ text: "a" }, { text: "b" }],
  });
  expect(parts[1]).toEqual({ text: "a" });
});
