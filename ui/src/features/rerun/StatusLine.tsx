import type { ReactNode } from "react";
import type { RerunStatus, Spent } from "../../api/bindings";
import { dollars } from "../../viewer/amounts";
import { counted, joined, short, usage } from "../../viewer/format";

function spending(spent: Spent): string {
  const tokens = `${spent.tokens_are_estimated ? "≈" : ""}${short(spent.tokens)} tokens`;
  const sign = spent.unpriced_calls > 0 ? "≥" : spent.dollars_are_estimated ? "≈" : "";
  const money = spent.dollars === null ? "cost unknown" : sign + dollars(spent.dollars);
  return `${counted(spent.calls, "call")}, ${tokens}, ${money}`;
}

/** Where a run under way stands. */
export function StatusLine({ status }: { status: RerunStatus }): ReactNode {
  const { step, last_call, history_chars, history_cap, spent, has_answer } = status;
  const cap = history_cap === null ? "characters, no cap" : `of ${short(history_cap)} characters`;
  return (
    <p className="small muted number status-line">
      {joined(
        step !== null && `Step ${step}`,
        last_call && `last call ${usage(last_call)}`,
        history_chars !== null && `history ${short(history_chars)} ${cap}`,
        spent.calls > 0 && spending(spent),
        has_answer ? "has an answer" : "no answer yet",
      )}
    </p>
  );
}
