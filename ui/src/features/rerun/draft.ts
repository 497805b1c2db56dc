/** The re-run dialog's fields as typed, and the requests that they stand for. */

import type {
  Budget,
  Changes,
  ConfidenceBasis,
  OtherModel,
  RerunPlan,
  RerunRequest,
  RunSummary,
  Strategy,
  SweepPlan,
  SweepSource,
} from "../../api/bindings";
import { addressOf, type ModelChoice } from "../models/choice";

export type Subject =
  | { kind: "run"; run: RunSummary; forkAt: number | null }
  | { kind: "bisection"; run: RunSummary }
  | { kind: "query"; query: string }
  | { kind: "new_question" };

export const STRATEGIES: Record<Strategy, { name: string; does: string }> = {
  rlm: { name: "RLM", does: "The model writes code against the context" },
  plain: { name: "Plain", does: "One call with the whole context" },
  chunking: { name: "Chunking", does: "Asks every chunk, then combines the replies" },
  rag: { name: "Retrieval", does: "Answers from the top passages" },
  vote: { name: "Vote", does: "Samples several answers and takes the largest group" },
  refine: { name: "Refine", does: "Improves a solution until it is confident or stops changing" },
  branch: { name: "Branch", does: "Splits the problem into subgoals and votes on each" },
};
export const ALL_STRATEGIES = Object.keys(STRATEGIES) as Strategy[];

/** What holds for a sweep unless the user gives a total. That of tokens holds only where a cost is unknown. */
export const USUAL_TOTALS = { dollars: 10, tokens: 25_000_000 };

/** With fewer runs a side, few real effects would show. */
export const REPEATS_WITH_CONTROL = 10;
const FORKS = 40;

export const BUDGETS = ["dollars", "tokens", "seconds", "total_steps", "sub_calls", "concurrency"] as const;

/** An empty text keeps what the original had. */
export type Typed = Record<
  | (typeof BUDGETS)[number]
  | "depth"
  | "steps"
  | "repeats"
  | "total_dollars"
  | "total_tokens"
  | "temperature"
  | "max_output"
  | "window"
  | "votes"
  | "passages"
  | "chunk_chars"
  | "turns"
  | "history_chars"
  | "question"
  | "expected"
  | "context",
  string
>;

export interface Draft extends Typed {
  isDemo: boolean;
  hasControl: boolean;
  noHelpers: boolean;
  ownWording: boolean;
  defaultSampling: boolean;
  /** Each original's own if empty. */
  strategies: Strategy[];
  helper: ModelChoice | null;
  embedder: ModelChoice | null;
  confidenceBy: ConfidenceBasis | null;
  compacts: boolean | null;
  /** Null keeps the logged prompt, and "" is Fathom's own. */
  systemPrompt: string | null;
  fork: Changes["fork"];
}

export type Change = (change: Partial<Draft>) => void;

export function firstDraft(subject: Subject, plan: RerunPlan): Draft {
  const isQuery = subject.kind === "query";
  const hasLoop = plan.strategy === "rlm" || plan.strategy === "plain";
  const forkAt = subject.kind === "run" ? subject.forkAt : null;
  return {
    isDemo: "run" in subject && subject.run.scripted && plan.demo_model !== null,
    hasControl: false,
    noHelpers: plan.has_no_helpers,
    ownWording: false,
    defaultSampling: false,
    strategies: isQuery ? [] : [hasLoop ? "rlm" : plan.strategy],
    depth: isQuery ? "" : String(hasLoop ? plan.depth : 1),
    repeats: String(subject.kind === "bisection" ? FORKS : 1),
    total_dollars: "",
    total_tokens: "",
    dollars: "",
    tokens: String(plan.budget.tokens),
    seconds: String(plan.budget.seconds),
    total_steps: String(plan.budget.steps),
    concurrency: String(plan.budget.concurrency),
    sub_calls: String(plan.max_sub_calls),
    turns: String((plan.compaction ?? plan.usual_compaction).turns),
    history_chars: String((plan.compaction ?? plan.usual_compaction).chars),
    steps: "",
    temperature: "",
    max_output: "",
    window: "",
    votes: "",
    passages: "",
    chunk_chars: "",
    question: plan.question ?? "",
    expected: "",
    context: "",
    helper: null,
    embedder: null,
    confidenceBy: null,
    compacts: null,
    systemPrompt: null,
    fork: forkAt === null ? null : { step: forkAt, message: null, code: null },
  };
}

export const uses = ({ strategies }: Draft, ...any: Strategy[]): boolean =>
  strategies.length === 0 ? any.includes("rlm") : any.some((strategy) => strategies.includes(strategy));

function decimal(name: string, text: string): number | null {
  if (text.trim() === "") return null;
  const value = Number(text);
  if (!Number.isFinite(value) || value < 0) throw new Error(`${name} must be a number, not “${text}”.`);
  return value;
}

function integer(name: string, text: string): number | null {
  const value = decimal(name, text);
  if (value !== null && (!Number.isInteger(value) || value >= 2 ** 32))
    throw new Error(`${name} must be a whole number below four billion, not “${text}”.`);
  return value;
}

function depthsOf(draft: Draft): number[] {
  if (!uses(draft, "rlm") || draft.noHelpers) return [];
  return [...new Set(draft.depth.split(/[\s,;]+/).flatMap((text) => integer("A depth", text) ?? []))];
}

export const isSweep = (subject: Subject, draft: Draft): boolean =>
  subject.kind === "query" ||
  subject.kind === "bisection" ||
  draft.hasControl ||
  draft.strategies.length > 1 ||
  Number(draft.repeats) > 1 ||
  (uses(draft, "rlm") && !draft.noHelpers && /\d\D+\d/.test(draft.depth));

function other(choice: ModelChoice | null, root: ModelChoice): OtherModel | null {
  if (!choice) return null;
  const address = addressOf(choice);
  const isBesideRoot = JSON.stringify(address) === JSON.stringify(addressOf(root));
  return { address: isBesideRoot ? null : address, model: choice.model, window: null };
}

function budgetOf(draft: Draft, usual: Budget): Budget {
  return {
    dollars: decimal("The budget in dollars", draft.dollars) ?? usual.dollars,
    dollars_are_given: draft.dollars.trim() !== "",
    tokens: integer("The budget in tokens", draft.tokens) ?? usual.tokens,
    seconds: decimal("The budget in seconds", draft.seconds) ?? usual.seconds,
    steps: integer("The budget in steps", draft.total_steps) ?? usual.steps,
    concurrency: integer("The number of calls at a time", draft.concurrency) ?? usual.concurrency,
  };
}

function historyOf(draft: Draft, plan: RerunPlan): Changes["history"] {
  if (draft.compacts === null) return null;
  if (!draft.compacts) return { kind: "whole" };
  const turns = integer("The number of turns kept", draft.turns) ?? plan.usual_compaction.turns;
  const chars = integer("The cap on history", draft.history_chars) ?? plan.usual_compaction.chars;
  return { kind: "compacted", compaction: { turns, chars } };
}

function changesOf(draft: Draft, plan: RerunPlan, root: ModelChoice): Changes {
  const isDefault = draft.temperature.trim().toLowerCase() === "default";
  return {
    strategy: draft.strategies.length === 1 ? (draft.strategies[0] ?? null) : null,
    helper: other(draft.helper, root),
    no_helpers: draft.noHelpers === plan.has_no_helpers || !uses(draft, "rlm") ? null : draft.noHelpers,
    own_wording: draft.ownWording,
    default_sampling: draft.defaultSampling,
    embedder: other(draft.embedder, root),
    temperature: isDefault ? null : decimal("The temperature", draft.temperature),
    default_temperature: isDefault,
    max_output_tokens: integer("The longest reply", draft.max_output),
    window: integer("The window", draft.window),
    system_prompt: draft.systemPrompt,
    question: draft.question.trim() || null,
    expected: draft.expected.trim() || null,
    votes: integer("The number of votes", draft.votes),
    passages: integer("The number of passages", draft.passages),
    chunk_chars: integer("The chunk size", draft.chunk_chars),
    confidence_by: draft.confidenceBy,
    history: historyOf(draft, plan),
    budget: budgetOf(draft, plan.budget),
    max_sub_calls: integer("The budget in sub-calls", draft.sub_calls),
    fork: draft.fork,
  };
}

function sourceOf(subject: Subject): SweepSource {
  return "run" in subject ? { kind: "run", run: subject.run.id } : subject;
}

/** It holds no key. */
export type Order = { request: RerunRequest } | { sweep: SweepPlan };

/** Throws, in words for the user, if a field cannot be read. */
export function orderOf(subject: Subject, plan: RerunPlan, draft: Draft, root: ModelChoice): Order {
  const address = draft.isDemo ? { provider: null, base_url: null } : addressOf(root);
  const model = draft.isDemo ? "" : root.model.trim();
  const common = {
    demo: draft.isDemo,
    max_steps: integer("The step limit", draft.steps),
    context_file: draft.context.trim() || null,
    changes: changesOf(draft, plan, root),
  };
  const [depths, repeats] = [depthsOf(draft), integer("The number of repeats", draft.repeats) ?? 1];
  if (!isSweep(subject, draft)) {
    const run = subject.kind === "run" ? subject.run.id : "";
    return {
      request: { ...common, run, model: { ...address, model, api_key: null }, depth: depths[0] ?? null },
    };
  }
  const dollars = decimal("The sweep’s budget", draft.total_dollars);
  const totals = {
    total_dollars: dollars ?? USUAL_TOTALS.dollars,
    total_dollars_are_given: dollars !== null,
    total_tokens: integer("The sweep’s budget in tokens", draft.total_tokens),
  };
  const from = sourceOf(subject);
  const design = subject.kind === "bisection" ? "bisection" : draft.hasControl ? "controlled" : "repeats";
  return {
    sweep: {
      ...common,
      from,
      design,
      address,
      model,
      depths,
      strategies: draft.strategies,
      repeats,
      ...totals,
    },
  };
}
