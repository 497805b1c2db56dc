/** The judge's settings and its one piece of work. Both outlive the screen, so that flags can be read meanwhile. */

import { create } from "zustand";
import { commands, type JudgeProgress, type JudgeReport, type JudgeRequest } from "../../api/bindings";
import { jobKind } from "../../api/jobs";
import type { ModelChoice } from "../models/ModelPicker";

/** Numbers are as typed. */
export interface Settings {
  /** None means all. */
  codes: string[];
  author: string | null;
  window: string;
  temperature: string;
  trialSize: string;
  dollars: string;
  minutes: string;
  concurrency: string;
}

export type Purpose = "trial" | "batch";

type Outcome = { purpose: Purpose } & (
  { state: "ended"; report: JudgeReport } | { state: "refused"; error: unknown }
);

/** The form bounds money and time. This bounds a model of unknown price. */
const MOST_TOKENS = 5_000_000;
export const USUAL_DOLLARS = 2;

export const useSettings = create<Settings>(() => ({
  codes: [],
  author: null,
  window: "",
  temperature: "",
  trialSize: "40",
  dollars: "",
  minutes: "30",
  concurrency: "4",
}));

export const judgeJob = jobKind<{ purpose: Purpose; progress: JudgeProgress | null }, JudgeProgress>(
  "judge",
  (_, progress) => ({ progress }),
);

export const useOutcome = create<Outcome | null>(() => null);

const count = (typed: string): number => Math.min(Math.max(Math.trunc(Number(typed)), 0), 2 ** 31);

export function requestOf(query: string, model: ModelChoice, settings: Settings): JudgeRequest {
  return {
    query,
    model,
    codes: settings.codes,
    author: settings.author,
    window: settings.window === "" ? null : count(settings.window),
    temperature: settings.temperature === "" ? null : Number(settings.temperature),
    trial_size: count(settings.trialSize),
    retry: false,
    budget: {
      dollars: settings.dollars === "" ? USUAL_DOLLARS : Number(settings.dollars),
      dollars_are_given: settings.dollars !== "",
      tokens: MOST_TOKENS,
      seconds: Number(settings.minutes) * 60,
      steps: 0,
      concurrency: count(settings.concurrency),
    },
  };
}

export async function start(purpose: Purpose, request: JudgeRequest): Promise<void> {
  if (judgeJob.get()) return;
  forgetReport();
  await judgeJob.run({ purpose, progress: null }, async (job) => {
    try {
      const report = await (purpose === "trial" ? commands.tryJudge : commands.judge)(request, job);
      useOutcome.setState({ purpose, state: "ended", report }, true);
    } catch (error) {
      useOutcome.setState({ purpose, state: "refused", error }, true);
    }
  });
}

/** What was reported no longer describes the form. */
export const forgetReport = (): void => useOutcome.setState(null, true);
