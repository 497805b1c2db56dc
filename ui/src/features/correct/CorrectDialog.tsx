import { useMutation, useQuery } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useRef, useState } from "react";
import type { Amendment } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { Segmented } from "../../kit/Segmented";
import { counted, runName } from "../../viewer/format";
import { runCount } from "../compare/queries";
import {
  type Aspect,
  closeCorrection,
  correct,
  openCorrection,
  setUndone,
  type Target,
  useCorrecting,
} from "./correcting";
import { JoinFields, PairFields } from "./LinkFields";
import { SettingFields } from "./SettingFields";

export function CorrectDialog(): ReactNode {
  const { asking, made } = useCorrecting();
  const last = made.at(-1);
  useActions([
    last !== undefined && {
      title: "Undo the last correction",
      keys: ["Shift Z"],
      run: () => setUndone(last, true),
    },
  ]);
  if (!asking) return null;
  const { target, aspect } = asking;
  const subject =
    "view" in target
      ? runName(target.view.summary).replace(/^./, (first) => first.toLowerCase())
      : target.query
        ? `the runs that match ${target.query}`
        : "every run in the study";
  return (
    <Dialog title={`Correct ${subject}`} width={640} onClose={closeCorrection}>
      <Segmented<Aspect>
        label="What to correct"
        value={aspect}
        options={[
          ["setting", "A setting"],
          ["pair", "The pair"],
          ["join", "The join"],
        ]}
        onChange={(aspect) => openCorrection(target, aspect)}
      />
      <Form key={aspect} target={target} aspect={aspect} />
    </Dialog>
  );
}

function Form({ target, aspect }: { target: Target; aspect: Aspect }): ReactNode {
  const view = "view" in target ? target.view : null;
  const query = "view" in target ? `run:${target.view.summary.id}` : target.query;
  const [amendment, setAmendment] = useState<Amendment | null>(null);
  const { data: matching } = useQuery(runCount(query));
  // Only a log can be separated from its row.
  const separates =
    aspect === "join" && (matching !== 1 || (amendment?.kind === "join" && amendment.row === null));
  const { data: count } = useQuery(runCount(separates ? `is:log ${query}` : query));
  const { mutate, error, isPending } = useMutation({ mutationFn: correct, onSuccess: closeCorrection });
  const confirmButton = useRef<HTMLButtonElement>(null);
  const isReady = amendment !== null && !!count && !isPending;

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (isReady) mutate({ query, amendment });
  };
  const choose = (chosen: Amendment): void => {
    setAmendment(chosen);
    confirmButton.current?.focus();
  };
  return (
    <form className="correct-form" autoComplete="off" onSubmit={submit}>
      {aspect === "setting" && <SettingFields view={view} onChange={setAmendment} />}
      {aspect === "pair" && <PairFields view={view} onChoose={choose} />}
      {aspect === "join" && <JoinFields view={view} isOneRun={matching === 1} onChoose={choose} />}
      {error && <Problem error={error} />}
      <div className="dialog-foot">
        <span className="small muted grow">The imported files stay as they are, and you can undo this.</span>
        <button className="button" type="button" onClick={closeCorrection}>
          Cancel
        </button>
        {/* Not `disabled`, as a choice moves the focus here before the button is drawn again. */}
        <button ref={confirmButton} className="button primary" aria-disabled={!isReady}>
          {isPending
            ? "Correcting…"
            : count === undefined
              ? "Counting…"
              : `Correct ${counted(count, separates ? "log" : "run")}`}
        </button>
      </div>
    </form>
  );
}
