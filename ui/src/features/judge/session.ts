/** The judge's settings and its one piece of work. Both outlive the screen, so that flags can be read meanwhile. */

import { Channel } from "@tauri-apps/api/core";
import { create } from "zustand";
import { refresh } from "../../api/backend";
import { commands, type JudgeProgress, type JudgeReport, type JudgeRequest } from "../../api/bindings";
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

export type Work = { purpose: Purpose } & (
  | { state: "running"; progress: JudgeProgress | null; isStopping: boolean }
  | { state: "ended"; report: JudgeReport }
  | { state: "refused"; error: unknown }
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

export const useWork = create<{ work: Work | null }>(() => ({ work: null }));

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

function whileRunning(change: { progress: JudgeProgress } | { isStopping: true }): void {
  useWork.setState(({ work }) => ({ work: work?.state === "running" ? { ...work, ...change } : work }));
}

export async function start(purpose: Purpose, request: JudgeRequest): Promise<void> {
  if (useWork.getState().work?.state === "running") return;
  useWork.setState({ work: { purpose, state: "running", progress: null, isStopping: false } });
  const progress = new Channel<JudgeProgress>((progress) => whileRunning({ progress }));
  try {
    const report = await (purpose === "trial" ? commands.tryJudge : commands.judge)(request, progress);
    useWork.setState({ work: { purpose, state: "ended", report } });
  } catch (error) {
    useWork.setState({ work: { purpose, state: "refused", error } });
  }
  await refresh();
}

export function stop(): void {
  whileRunning({ isStopping: true });
  void commands.cancelJudge();
}

/** What was reported no longer describes the form. */
export function forgetReport(): void {
  useWork.setState(({ work }) => ({ work: work?.state === "running" ? work : null }));
}
