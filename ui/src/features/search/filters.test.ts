import { expect, test } from "vitest";
import type { FieldView } from "../../api/bindings";
import { suggestionsFor } from "./filters";

const field = (filter: string, examples: string[]): FieldView => ({
  name: filter,
  spellings: [filter],
  is_setting: false,
  filter,
  key: filter,
  runs: examples.length,
  value_count: examples.length,
  has_more_values: false,
  examples,
  is_numeric: false,
  can_split: true,
  score_mean: null,
});
const FIELDS = [field("Needle_at", ["end", "early on", "start"]), field("metrics.f1", ["0.5"])];

const completions = (text: string): string[] =>
  suggestionsFor(text, [["condition:m/depth-2", "Deep (m)"]], FIELDS).map(({ completed }) => completed);

test("only the word being typed is completed, and its minus sign stays", () => {
  expect(completions("depth:2 -is:dis")).toEqual(["depth:2 -is:disputed "]);
  expect(completions("cond")).toEqual(["condition:"]);
  expect(completions("is:dis ")).toEqual([]);
  expect(completions("is:disputed")).toEqual([]);
});

test("a condition is found by its id or its title", () => {
  for (const typed of ["condition:", "condition:depth-2", "condition:DEEP"])
    expect(completions(typed)).toEqual(["condition:m/depth-2 "]);
});

test("a field is found by part of its name, and then offers its values", () => {
  expect([completions("needlea"), completions("f1")]).toEqual([["Needle_at:"], ["metrics.f1:"]]);
  expect(completions("-needle_at:e")).toEqual(["-Needle_at:end ", '-Needle_at:"early on" ']);
  expect(completions("f1:")).toEqual(["metrics.f1:0.5 "]);
});
