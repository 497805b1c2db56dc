import { expect, test } from "vitest";
import type { RerunPlan, RunSummary } from "../../api/bindings";
import { type Draft, firstDraft, orderOf, type Subject } from "./draft";

const plan = {
  question: "Who signed?",
  strategy: "rlm",
  depth: 2,
  demo_model: null,
  has_no_helpers: false,
  compaction: null,
  usual_compaction: { turns: 6, chars: 60_000 },
  budget: {
    dollars: 2,
    dollars_are_given: false,
    tokens: 5_000_000,
    seconds: 1800,
    steps: 1000,
    concurrency: 16,
  },
  max_sub_calls: 1000,
} as RerunPlan;
const subject: Subject = { kind: "run", run: { id: "abc" } as RunSummary, forkAt: null };
const root = { provider: "openai", base_url: null, model: "m", api_key: "secret" };
const order = (change: Partial<Draft>) =>
  orderOf(subject, plan, { ...firstDraft(subject, plan), ...change }, root);

test("an untouched form changes nothing", () => {
  expect(order({})).toMatchObject({
    request: { run: "abc", depth: 2, max_steps: null, changes: { temperature: null, system_prompt: null } },
  });
});

test("several depths, strategies or repeats make a sweep", () => {
  expect(order({ depth: "0, 1;2 2" })).toMatchObject({ sweep: { depths: [0, 1, 2], repeats: 1 } });
  expect(order({ repeats: "3" })).toMatchObject({ sweep: { depths: [2], repeats: 3 } });
  expect(order({ strategies: ["rag", "vote"] })).toMatchObject({ sweep: { depths: [] } });
  expect(order({ strategies: ["rag"], depth: "1, 2" })).toMatchObject({ request: { depth: null } });
});

test("a control makes a sweep, and a run with no helpers has no depth", () => {
  expect(order({ hasControl: true })).toMatchObject({ sweep: { design: "controlled" } });
  expect(order({ noHelpers: true })).toMatchObject({
    request: { depth: null, changes: { no_helpers: true } },
  });
});

test("the logged temperature can be taken off", () => {
  expect(order({ temperature: " Default" })).toMatchObject({
    request: { changes: { temperature: null, default_temperature: true } },
  });
});

test("a field that is no number is named", () => {
  expect(() => order({ temperature: "warm" })).toThrow("The temperature must be a number");
  expect(() => order({ depth: "1.5" })).toThrow("A depth must be a whole number");
});

test("an order holds no key", () => {
  const helper = { ...root, provider: "mistral" };
  expect(JSON.stringify([order({ helper }), order({ helper, repeats: "2" })])).not.toContain("secret");
});
