import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { RerunPlan } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { Problem } from "../../kit/Notice";
import { Fold } from "../../viewer/Fold";
import { counted, duration, short } from "../../viewer/format";
import { isChosen, useModelChoice } from "../models/ModelPicker";
import {
  type Change,
  firstDraft,
  isSweep,
  type Order,
  orderOf,
  REPEATS_WITH_CONTROL,
  type Subject,
  uses,
} from "./draft";
import { ForkFields } from "./ForkFields";
import { BudgetFields, HistoryFields, TotalFields } from "./LimitFields";
import { ModelFields } from "./ModelFields";
import { Preview } from "./Preview";
import { cancelRerun, closeRerun } from "./rerunning";
import { StrategyFields } from "./StrategyFields";
import { ContextField, PromptField, QuestionFields } from "./TaskFields";
import { Tick } from "./Tick";

interface Props {
  subject: Subject;
  plan: RerunPlan;
  start: (order: Order, key: string | null) => Promise<void>;
}

function Setting({ name, now, children }: { name: string; now: string; children: ReactNode }): ReactNode {
  return (
    <Fold
      title={
        <>
          <b>{name}</b> <span className="clip muted">{now}</span>
        </>
      }
    >
      <div className="lab-column">{children}</div>
    </Fold>
  );
}

export function RerunForm({ subject, plan, start }: Props): ReactNode {
  const logged = "run" in subject && !subject.run.scripted ? plan.model : null;
  const [root, choose] = useModelChoice(logged ?? "");
  const [draft, setDraft] = useState(() => firstDraft(subject, plan));
  const read = (): Order => orderOf(subject, plan, draft, root);
  const { mutate, error, isPending, reset } = useMutation({
    mutationFn: () => start(read(), draft.isDemo ? null : root.api_key),
    gcTime: 0,
  });
  const change: Change = (changed) => {
    if (error) reset();
    setDraft((old) => ({ ...old, ...changed }));
  };
  const editing = { draft, change, plan };
  const [isQuery, isNew] = [subject.kind === "query", subject.kind === "new_question"];
  const isBisection = subject.kind === "bisection";
  const setControl = (hasControl: boolean): void => {
    const [before, after] = hasControl ? [1, REPEATS_WITH_CONTROL] : [REPEATS_WITH_CONTROL, 1];
    change({
      hasControl,
      repeats: !isQuery && Number(draft.repeats) === before ? String(after) : draft.repeats,
    });
  };
  const startName = isBisection
    ? "Start forking"
    : draft.hasControl
      ? "Start the test"
      : isSweep(subject, draft)
        ? "Start the sweep"
        : "Start";
  const needsContext = !isQuery && plan.context_chars === null;
  const preview = (): ReactNode => {
    if (!draft.isDemo && !isChosen(root))
      return <p className="muted">Choose a model to see what would be sent, and its likely cost.</p>;
    try {
      return <Preview order={read()} />;
    } catch (problem) {
      return <p className="muted">{messageOf(problem)}</p>;
    }
  };
  const isTaskChanged = draft.question !== (plan.question ?? "") || draft.expected + draft.context !== "";
  const context = plan.context_chars === null ? "" : `, ${counted(plan.context_chars, "character")}`;
  const keepsPrompt = draft.systemPrompt === null && (isQuery || plan.system_prompt !== null);
  const compacts = draft.compacts ?? plan.compaction !== null;
  const dollars = draft.dollars.trim() || String(plan.budget.dollars);
  const budget = [dollars, draft.tokens, draft.seconds].map(Number);
  return (
    <form
      className="rerun-form dialog-form"
      autoComplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate();
      }}
    >
      <div className="dialog-body fields lab">
        {subject.kind === "run" && draft.fork && (
          <ForkFields
            run={subject.run.id}
            fork={draft.fork}
            onChange={(fork) => change({ fork })}
            onSuggested={() => setControl(true)}
          />
        )}
        {isBisection && (
          <p className="full muted">
            Each fork replays this run up to some step, and the model goes on from there. The decisive step is
            the last one from which forks still end right.
          </p>
        )}
        <ModelFields {...editing} root={root} logged={logged} onChoose={choose} />
        <div className="lab-column half">
          {isNew && <QuestionFields {...editing} />}
          {needsContext && <ContextField {...editing} isNew={isNew} />}
          <StrategyFields
            key={String(draft.isDemo)}
            {...editing}
            isQuery={isQuery}
            isBisection={isBisection}
          />
          {!isBisection && (
            <Tick name="control" checked={draft.hasControl} onChange={setControl}>
              Test it against a control <small className="muted">as many runs without the change</small>
            </Tick>
          )}
          <div className="lab-settings">
            {"run" in subject && !draft.isDemo && (
              <Setting name="Question and context" now={isTaskChanged ? "changed" : `as logged${context}`}>
                <QuestionFields {...editing} />
                {!needsContext && <ContextField {...editing} isNew={false} />}
                {plan.context_origin && <p className="small muted wrap">From {plan.context_origin}.</p>}
              </Setting>
            )}
            {!draft.isDemo && (
              <Setting
                name="System prompt"
                now={draft.systemPrompt ? "edited" : keepsPrompt ? "as logged" : "Fathom’s own"}
              >
                <PromptField {...editing} isQuery={isQuery} />
              </Setting>
            )}
            {uses(draft, "rlm") && !draft.isDemo && (isQuery || plan.has_logged_wording) && (
              <Setting name="Wording between turns" now={draft.ownWording ? "Fathom’s own" : "as logged"}>
                <Tick
                  name="own_wording"
                  checked={draft.ownWording}
                  onChange={(ownWording) => change({ ownWording })}
                >
                  Use Fathom’s own, with one user message a turn
                </Tick>
              </Setting>
            )}
            {uses(draft, "rlm") && (
              <Setting name="History" now={compacts ? `the last ${draft.turns} turns` : "whole"}>
                <HistoryFields {...editing} />
              </Setting>
            )}
            <Setting
              name="Budget for a run"
              now={
                budget.every((amount) => amount > 0)
                  ? `$${dollars}, ${short(Number(draft.tokens))} tokens, ${duration(Number(draft.seconds))}`
                  : ""
              }
            >
              <BudgetFields {...editing} plan={plan} />
            </Setting>
          </div>
          {isSweep(subject, draft) && !draft.isDemo && <TotalFields {...editing} />}
        </div>
      </div>
      {error ? (
        <Problem error={error} />
      ) : (
        <div className="lab-preview" role="status">
          {preview()}
        </div>
      )}
      <div className="dialog-foot">
        <button
          className="button"
          type="button"
          onClick={() => {
            if (isPending) cancelRerun();
            closeRerun();
          }}
        >
          Cancel
        </button>
        <button className="button primary" disabled={isPending}>
          {isPending ? "Starting…" : startName}
        </button>
      </div>
    </form>
  );
}
