import type { FigureKind } from "../../api/bindings";

const NEEDS_LOGS = "Import the runs' logs, or re-run a sample.";

/** `name` stands until the figure's own title arrives. `remedy` says how to get data when there is none. */
export const FIGURES: Record<FigureKind, { name: string; remedy?: string }> = {
  score: { name: "Score by condition" },
  failures: { name: "Why runs failed" },
  time: { name: "Time by condition" },
  tokens: { name: "Tokens by condition" },
  cost: { name: "Cost by condition" },
  "score-cost": { name: "Score against cost" },
  spread: { name: "Spread of scores" },
  "pass-at-k": { name: "pass@k", remedy: "Import results that ran each sample more than once." },
  growth: { name: "Input per call", remedy: NEEDS_LOGS },
  history: { name: "History size", remedy: NEEDS_LOGS },
};

export const FIGURE_KINDS = Object.keys(FIGURES) as FigureKind[];
