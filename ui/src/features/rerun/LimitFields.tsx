import type { ReactNode } from "react";
import type { RerunPlan } from "../../api/bindings";
import { short } from "../../viewer/format";
import { BUDGETS, USUAL_TOTALS } from "./draft";
import { Tick } from "./Tick";
import { type Editing, TypedField } from "./TypedField";

const BUDGET_NAMES: Record<(typeof BUDGETS)[number], string> = {
  dollars: "Dollars",
  tokens: "Tokens",
  seconds: "Seconds",
  total_steps: "Steps, all levels",
  sub_calls: "Sub-calls",
  concurrency: "Calls at a time",
};

export function BudgetFields({ plan, ...editing }: Editing & { plan: RerunPlan }): ReactNode {
  return (
    <div className="lab-grid">
      {BUDGETS.map((name) => (
        <TypedField
          key={name}
          {...editing}
          name={name}
          label={BUDGET_NAMES[name]}
          usual={name === "dollars" ? plan.budget.dollars : null}
        />
      ))}
    </div>
  );
}

export function TotalFields(editing: Editing): ReactNode {
  return (
    <div className="lab-grid two">
      <TypedField {...editing} name="total_dollars" label="Dollars in all" usual={USUAL_TOTALS.dollars} />
      <TypedField
        {...editing}
        name="total_tokens"
        label="Tokens in all"
        usual={`${short(USUAL_TOTALS.tokens)} if unpriced`}
      />
    </div>
  );
}

export function HistoryFields({ plan, ...editing }: Editing & { plan: RerunPlan }): ReactNode {
  const compacts = editing.draft.compacts ?? plan.compaction !== null;
  const change: Editing["change"] = (typed) => editing.change({ compacts, ...typed });
  return (
    <div className="lab-grid">
      <Tick name="compact" checked={compacts} onChange={(compacts) => change({ compacts })}>
        Show the model only its recent turns
      </Tick>
      {compacts && (
        <>
          <TypedField draft={editing.draft} change={change} name="turns" label="Turns kept" />
          <TypedField
            draft={editing.draft}
            change={change}
            name="history_chars"
            label="Cap"
            note="characters"
          />
        </>
      )}
    </div>
  );
}
