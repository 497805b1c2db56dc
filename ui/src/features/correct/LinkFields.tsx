/** Pairs and joins both tie runs to another run, or to none. */

import type { ReactNode } from "react";
import type { Amendment, RunView } from "../../api/bindings";
import { RunChooser } from "./RunChooser";

interface Props {
  view: RunView | null;
  onChoose: (amendment: Amendment) => void;
}

export function PairFields({ view, onChoose }: Props): ReactNode {
  const dataset = view?.summary.dataset ?? "";
  return (
    <>
      <p className="muted">
        Runs of one sample form pairs. Choose a run that had the same task as{" "}
        {view ? "this one" : "all of these"}.
      </p>
      <RunChooser
        except={view?.summary.id}
        none={view ? "None: it is a sample of its own" : "None: each is a sample of its own"}
        firstQuery={/^[\w./-]+$/.test(dataset) ? `dataset:${dataset} ` : ""}
        onChoose={(run) => onChoose({ kind: "pair", with: run })}
      />
    </>
  );
}

export function JoinFields({ view, isOneRun, onChoose }: Props & { isOneRun: boolean }): ReactNode {
  const isBareRow = view?.summary.step_count === 0;
  return (
    <>
      <p className="muted">
        A log takes its score and expected answer from the result row that it is joined to.{" "}
        {!isOneRun
          ? "A row scores one log, so many logs can only be separated from theirs."
          : isBareRow
            ? "Choose this row's log."
            : "Choose this log's row."}
      </p>
      <RunChooser
        except={view?.summary.id}
        none={isBareRow ? null : `None: no result row scores ${isOneRun ? "this log" : "these logs"}`}
        firstQuery={!isOneRun ? null : isBareRow ? "is:log " : "is:row "}
        onChoose={(row) => onChoose({ kind: "join", row })}
      />
    </>
  );
}
