/** A run with all taken out that could sway a blind reviewer, so that no component can show it by mistake. */

import type { CallNode, OutlineRow, RunReview, RunView, StepView } from "../../api/bindings";

/** To call a helper starved is a flag in all but name. */
function blindRow(row: OutlineRow): OutlineRow {
  if (row.action.outcome !== "starved") return row;
  const asks = row.call_count > 1 ? `Asks ${row.call_count} helpers` : "Asks a helper";
  return { ...row, action: { ...row.action, outcome: "ok", caption: row.is_step ? asks : "Nested run" } };
}

export function blindView(view: RunView, author: string): RunView {
  return {
    ...view,
    summary: {
      ...view.summary,
      source: "",
      experiment: null,
      model: null,
      method: null,
      depth: null,
      max_steps: null,
      parent: null,
      scripted: false,
      flags: [],
      labels: [],
      cause: null,
      cause_basis: null,
      fields: {},
    },
    // It differs by method and by depth allowed.
    system_prompt: null,
    context_origin: null,
    // It all but names a cause.
    trail: [],
    outline: view.outline.map(blindRow),
    timeline: view.timeline && {
      ...view.timeline,
      bars: view.timeline.bars.map((bar) => (bar.outcome === "starved" ? { ...bar, outcome: "ok" } : bar)),
    },
    settings: [],
    fields: {},
    origins: [],
    partner: null,
    siblings: [],
    cause: null,
    labels: view.labels.filter((label) => label.author === author),
    notes: view.notes.filter((note) => note.author === author),
  };
}

export function blindReview({ author, marks, recheck }: RunReview): RunReview {
  return { author, recheck, flags: [], marks: marks.filter((mark) => mark.author === author) };
}

/** A price would tell the model. */
export const blindTree = (nodes: CallNode[]): CallNode[] =>
  nodes.map(({ kind, cost, ...node }) => ({
    ...node,
    cost: { ...cost, dollars: null },
    kind: kind.is === "run" ? { ...kind, model: null, outcome: "ok" } : kind,
  }));

export const blindSteps = (steps: StepView[]): StepView[] =>
  steps.map((step) => ({
    ...step,
    cells: step.cells.map((cell) => ({
      ...cell,
      calls: cell.calls.map((call) => ({ ...call, model: null, starved: null })),
    })),
  }));
