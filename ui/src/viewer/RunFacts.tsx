import type { ReactNode } from "react";
import type { RunSummary, RunView } from "../api/bindings";
import { conditionName, duration, joined, reach, short, TOKEN_BASES } from "./format";
import { DepthDot } from "./tags";

function tokens({ input_tokens: input, output_tokens: output, token_basis: basis }: RunSummary): string {
  if (input === null && output === null) return "tokens unknown";
  const count = (value: number | null): string =>
    value === null ? "unknown" : TOKEN_BASES[basis].sign + short(value);
  return `${count(input)} in, ${count(output)} out${basis === "measured" ? "" : ` (${basis})`}`;
}

export function RunFacts({ view, isBlind = false }: { view: RunView; isBlind?: boolean }): ReactNode {
  const run = view.summary;
  return (
    <div className="row muted run-facts">
      <DepthDot run={run} />
      <span className="clip">
        <b>{isBlind ? "Condition hidden" : conditionName(run)}</b>
        {" · "}
        {joined(
          !view.live && !isBlind && reach(run),
          run.question !== null && run.sample !== null && `sample ${run.sample}`,
          run.dataset,
          run.model,
          run.seconds !== null && duration(run.seconds),
        )}
        {" · "}
        <span title={TOKEN_BASES[run.token_basis].meaning}>{tokens(run)}</span>
      </span>
    </div>
  );
}
