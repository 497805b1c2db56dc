/** Numbers and names as the screen words them. */

import type { Basis, Ending, Lost, Stop, Field, RunSummary, Unshown, Usage } from "../api/bindings";

export const UNKNOWN = "–";

/** `toLocaleString` would make a formatter for each number. */
const grouped = new Intl.NumberFormat("en-US");

export const whole = (value: number): string => grouped.format(value);

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${whole(count)} ${count === 1 ? noun : plural}`;

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export const short = (value: number): string => compact.format(value).replace("K", "k");

export function duration(seconds: number | null): string {
  if (seconds === null) return UNKNOWN;
  if (seconds > 0 && seconds < 0.05) return "<0.1 s";
  return seconds < 9.95 ? `${seconds.toFixed(1)} s` : `${whole(Math.round(seconds))} s`;
}

export const usage = ({ input, output }: Usage): string => `${short(input)} in, ${short(output)} out`;

export const TOKEN_BASES = {
  measured: { sign: "", meaning: "Measured: every call's tokens were logged" },
  partial: { sign: "≥", meaning: "Partial: some calls were not logged, so the true figure is higher" },
  estimated: { sign: "≈", meaning: "Estimated from the length of the text" },
  unknown: { sign: "", meaning: "Unknown: no tokens were logged" },
} as const;

type Tokens = Pick<RunSummary, "input_tokens" | "output_tokens" | "token_basis">;

export function totalTokens({
  input_tokens: input,
  output_tokens: output,
  token_basis: basis,
}: Tokens): string {
  if (input === null && output === null) return UNKNOWN;
  const sign = input === null || output === null ? TOKEN_BASES.partial.sign : TOKEN_BASES[basis].sign;
  return sign + short((input ?? 0) + (output ?? 0));
}

/** Never rounds a partial score to a whole one. */
/** It has a score, and less than full marks. */
export const isWrong = ({ score }: RunSummary): boolean => score !== null && score < 1;

export function partialScore(score: number): string {
  if (score < 0.005) return "<0.01";
  return score >= 0.995 ? ">0.99" : score.toFixed(2);
}

export function fileSize(bytes: number): string {
  if (bytes < 1e6) return `${whole(Math.ceil(bytes / 1e3))} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export const fileName = (path: string): string => path.split(/[\\/]/).pop() ?? path;

export const sentenceCase = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

const SETTINGS = new Map([
  ["depth", "Depth allowed"],
  ["max_steps", "Step limit"],
  ["system_prompt", "Prompt hash"],
  ["rerun", "Re-run"],
  ["sub_model", "Helper model"],
  ["substitute_for", "Stands in for"],
]);

export const settingName = (name: string): string =>
  SETTINGS.get(name) ?? sentenceCase(name.replaceAll("_", " "));

export const sampleName = (run: Pick<RunSummary, "id" | "sample">): string =>
  run.sample === null ? `Run ${run.id.slice(0, 6)}` : `Sample ${run.sample}`;

/** Such as a chat, of which depth says nothing. */
const hasOtherMethod = (run: RunSummary): run is RunSummary & { method: string } =>
  run.depth === null && run.method !== null && run.method !== "rlm";

export const isInvestigation = (run: RunSummary): boolean => run.method === "fathom-ask";

export function conditionName(run: RunSummary): string {
  if (isInvestigation(run)) return "Investigation";
  if (run.method === "plain") return "Plain";
  if (run.depth !== null) return `Depth ${run.depth}`;
  return hasOtherMethod(run) ? run.method.charAt(0).toUpperCase() + run.method.slice(1) : "Depth unknown";
}

export const runName = (run: RunSummary): string => `${sampleName(run)}, ${conditionName(run).toLowerCase()}`;

/** Otherwise a count of 0 means only that none was logged. */
export const showsCalls = (run: RunSummary): boolean => run.deepest_level !== null || run.sub_call_count > 0;

export function reach(run: RunSummary): string | null {
  if (!run.deepest_level && hasOtherMethod(run)) return null;
  if (run.deepest_level === null) return run.method === "plain" ? null : "depth reached unknown";
  const nested = run.nested_run_count > 0 ? counted(run.nested_run_count, "nested run") : "no nested run";
  return `reached level ${run.deepest_level}, ${nested}`;
}

export const joined = (...parts: (string | null | false | undefined)[]): string =>
  parts.filter(Boolean).join(" · ");

export const ENDINGS: Record<Ending, string> = {
  answered: "Answered",
  forced: "Forced",
  error: "Error",
  budget: "Reached a limit",
  cancelled: "Cancelled",
  incomplete: "Incomplete",
};

/** Why printed text reached no model. */
export const UNSHOWN: Record<Unshown, string> = {
  cut: "printed, but not shown to the model",
  estimated_cut: "printed, but probably not shown to the model",
  run_ended: "printed as the run ended, so no model read it",
};

export const STOPS: Record<Stop, string> = {
  cut_off: "The reply was cut off at the limit on output.",
  refused: "The model refused to reply.",
  filtered: "The provider’s content filter stopped the reply.",
  interrupted: "The reply was interrupted before its end.",
};

/** "2 to Fathom’s limits · 1 to outages", or nothing. */
export const lostTo = ({ to_limits, to_outages, to_windows }: Lost): string =>
  joined(
    to_limits > 0 && `${whole(to_limits)} to Fathom’s limits`,
    to_outages > 0 && `${whole(to_outages)} to outages`,
    to_windows > 0 && `${whole(to_windows)} to a full window`,
  );

export const BASES: Record<Basis, string> = {
  log: "from the log",
  results: "from results",
  path: "from the path",
  user: "set by you",
};

export const FIELDS: Record<Field, string> = {
  question: "Question",
  context: "Context",
  system_prompt: "System prompt",
  thinking: "Thinking",
  message: "Model wrote",
  code: "Code",
  stdout: "Printed",
  stderr: "Error output",
  variable: "Variable",
  call_prompt: "Sent to helper",
  call_reply: "Helper replied",
  answer: "Answer",
  expected: "Expected",
  feedback: "Was told",
};
