import type { ReactNode } from "react";
import type { FieldView, RunSummary, SortKey } from "../../api/bindings";
import { percent } from "../../viewer/amounts";
import {
  duration,
  ENDINGS,
  fileName,
  isWrong,
  joined,
  reach,
  TOKEN_BASES,
  showsCalls,
  totalTokens,
  UNKNOWN,
  whole,
} from "../../viewer/format";
import { shownShare } from "../../viewer/reading/words";
import { CauseTag, DepthDot, FlagTag, LabelTag, RunTags, suggestedBy, Verdict } from "../../viewer/tags";
import { PickButton } from "../compare/pick";
import { valueOf } from "../fields/fields";

export interface Column {
  name: string;
  meaning?: string;
  sort?: SortKey;
  /** `number` aligns right; `wide` hides it in a narrow window. */
  className?: string;
  cell: (run: RunSummary) => ReactNode;
  hint?: (run: RunSummary) => string | null;
}

const unknown = <span className="faint">{UNKNOWN}</span>;

/** With decimals that line up from row to row. The cell's hint has every digit. */
function rounded(value: number): string {
  const size = Math.abs(value);
  return size < 0.001 ? value.toExponential(1) : value.toFixed(size < 10 ? 3 : size < 1000 ? 1 : 0);
}

function causeCell(run: RunSummary): ReactNode {
  const { cause, cause_basis: basis } = run;
  const others = run.flags.filter((code) => code !== cause);
  if (!isWrong(run)) return others[0] && <FlagTag code={others[0]} hasTitle more={others.length - 1} />;
  return (
    <span className="row small muted">
      {cause && basis ? (
        <CauseTag code={cause} basis={basis} hasTitle />
      ) : (
        <span className="clip">No cause found</span>
      )}
      {others.length > 0 && `+${others.length}`}
    </span>
  );
}

function fieldColumn(field: FieldView): Column {
  return {
    name: field.name,
    meaning: `Your own field ${field.name}`,
    sort: { field: field.filter },
    className: field.is_numeric ? "own-field number" : "own-field",
    cell: (run) => {
      const value = valueOf(run, field);
      if (typeof value !== "number" || Number.isInteger(value)) return value?.toString() ?? unknown;
      return rounded(value);
    },
    hint: (run) => valueOf(run, field)?.toString() ?? null,
  };
}

/** The user's own fields stand after the score. */
export function columnsWith(fields: FieldView[]): Column[] {
  const after = COLUMNS.findIndex(({ sort }) => sort === "score") + 1;
  return [...COLUMNS.slice(0, after), ...fields.map(fieldColumn), ...COLUMNS.slice(after)];
}

/** A sort key as an address holds it. */
export const sortName = (key: SortKey): string => (typeof key === "string" ? key : `field.${key.field}`);

/** The widths are in runs.css, in this order. */
const COLUMNS: Column[] = [
  { name: "", cell: (run) => <PickButton run={run} /> },
  {
    name: "Sample",
    sort: "sample",
    className: "sample",
    cell: (run) => run.sample ?? <span className="mono muted">{run.id.slice(0, 6)}</span>,
    hint: (run) => run.sample ?? "No sample id was logged; this is the run's id",
  },
  { name: "Dataset", sort: "dataset", cell: (run) => run.dataset ?? unknown, hint: (run) => run.dataset },
  {
    name: "Model",
    meaning: "The model, and the experiment if it has a name",
    sort: "model",
    cell: (run) => (
      <>
        {run.model ?? unknown} <span className="muted">{run.experiment}</span>
      </>
    ),
    hint: (run) => joined(run.model, run.experiment),
  },
  {
    name: "Depth",
    meaning: "The depth allowed",
    sort: "depth",
    cell: (run) =>
      run.depth === null ? (
        unknown
      ) : (
        <span className="row">
          <DepthDot run={run} />
          {run.method === "plain" ? "Plain" : run.depth}
        </span>
      ),
  },
  {
    name: "Reached",
    meaning: "The deepest level at which a model was called",
    cell: (run) => run.deepest_level ?? unknown,
    hint: reach,
  },
  {
    name: "Score",
    sort: "score",
    cell: (run) => (run.score === null ? unknown : <Verdict run={run} isNarrow />),
  },
  {
    name: "Answer",
    sort: "answer",
    hint: (run) => run.answer,
    cell: (run) => (
      <span className="row answer-cell">
        <span className="clip grow mono">
          {run.answer === "" ? <span className="aside">An empty answer</span> : (run.answer ?? unknown)}
        </span>
        {run.labels
          .filter((code) => code !== run.cause)
          .map(
            (code, at, all) => at === 0 && <LabelTag key={code} code={code} hasTitle more={all.length - 1} />,
          )}
        <RunTags run={run} />
      </span>
    ),
  },
  {
    name: "Cause or flags",
    meaning:
      "A wrong run's likeliest cause, and any other run's flags. Dashes mark what nobody has confirmed",
    sort: "cause",
    className: "flags-cell",
    cell: causeCell,
    hint: ({ flags, cause, cause_basis: basis }) =>
      joined(
        basis && `${cause}: ${basis === "label" ? "confirmed" : suggestedBy(basis).toLowerCase()}`,
        flags.length > 0 && `Flags: ${flags.join(", ")}`,
      ),
  },
  {
    name: "Ending",
    sort: "ending",
    cell: (run) => (
      <span className={run.ending === "answered" ? "muted" : "unusual"}>{ENDINGS[run.ending]}</span>
    ),
  },
  {
    name: "Steps",
    sort: "steps",
    className: "number",
    cell: (run) =>
      run.step_count === 0 ? <span className="small muted">no log</span> : whole(run.step_count),
    hint: (run) => (run.step_count === 0 ? "A result row with no log" : null),
  },
  {
    name: "Calls",
    meaning: "Sub-calls at every level",
    sort: "sub_calls",
    className: "number wide",
    cell: (run) => (showsCalls(run) ? whole(run.sub_call_count) : unknown),
  },
  {
    name: "Shown",
    meaning: "How much of the input any model was shown. Code can use text that no model sees",
    sort: "shown",
    className: "number",
    cell: (run) => shownShare(run) ?? unknown,
    hint: ({ root_share: root }) =>
      root === null ? "The log cannot tell" : `${percent(root)} to the main model`,
  },
  {
    name: "Time",
    sort: "seconds",
    className: "number",
    cell: (run) => (run.seconds === null ? unknown : duration(run.seconds)),
  },
  {
    name: "Tokens",
    sort: "tokens",
    className: "number",
    cell: (run) => (run.token_basis === "unknown" ? unknown : totalTokens(run)),
    hint: (run) => TOKEN_BASES[run.token_basis].meaning,
  },
  {
    name: "Source",
    sort: "source",
    className: "wide muted source",
    cell: (run) => fileName(run.source),
    hint: (run) => run.source,
  },
];
