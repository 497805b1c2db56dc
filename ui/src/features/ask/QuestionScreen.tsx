import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type FormEvent, type KeyboardEvent, type ReactNode, useState } from "react";
import { useSearchParams } from "react-router";
import type { AskMode } from "../../api/bindings";
import { read } from "../../api/queries";
import { Problem } from "../../kit/Notice";
import { Segmented } from "../../kit/Segmented";
import { useSettled } from "../../kit/useSettled";
import { counted } from "../../viewer/format";
import { ModelPicker, useModelChoice } from "../models/ModelPicker";
import { askJob, type Draft, editDraft, useAsk, useAsking } from "./asking";

const EXAMPLES = [
  "Which wrong runs overruled a helper that was right?",
  "What do the wrong runs have in common?",
  "Where does the time go in the slowest runs?",
];

const LIMITS: [name: keyof Draft, title: string, usual: string, least: number, step?: number][] = [
  ["steps", "Steps", "30", 1],
  ["calls", "Helper calls", "20", 0],
  ["dollars", "Dollars", "2", 0.01, 0.01],
  ["window", "Window, in tokens", "As listed", 4000],
];

const typed = (text: string): number | null => (text === "" ? null : Number(text));

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function QuestionScreen(): ReactNode {
  const query = useSearchParams()[0].get("q") ?? "";
  return <QuestionForm key={query} initialQuery={query} />;
}

function QuestionForm({ initialQuery }: { initialQuery: string }): ReactNode {
  const { draft, refusal } = useAsking();
  const pending = askJob.useJob();
  const [query, setQuery] = useState(initialQuery);
  const [model, setModel] = useModelChoice();
  const ask = useAsk();
  const scope = { query, mode: draft.mode, window: typed(draft.window) };
  const settled = { ...scope, query: useSettled(query), window: typed(useSettled(draft.window)) };
  const plan = useQuery({ ...read("askPlan", settled), placeholderData: keepPreviousData });

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (pending) return;
    const limits = {
      max_steps: typed(draft.steps),
      max_calls: typed(draft.calls),
      max_dollars: typed(draft.dollars),
    };
    void ask({ question: draft.question, scope, model, ...limits, budget: null });
  };
  const error = refusal ?? plan.error;
  return (
    <form className="ask-page fields" autoComplete="off" onSubmit={submit}>
      <header className="stack">
        <h1>Ask the traces</h1>
        <p className="muted">A model reads the runs and cites its evidence. Fathom checks every quote.</p>
      </header>
      <div className="stack">
        <textarea
          className="input question"
          name="question"
          aria-label="Question"
          placeholder="What do you want to know about these runs?"
          rows={3}
          required
          autoFocus
          value={draft.question}
          onChange={(event) => editDraft({ question: event.target.value })}
          onKeyDown={submitOnEnter}
        />
        <div className="ask-examples">
          {EXAMPLES.map((question) => (
            <button key={question} type="button" className="small" onClick={() => editDraft({ question })}>
              {question}
            </button>
          ))}
        </div>
      </div>
      <div className="stack">
        <div className="row ask-scope">
          <label className="grow">
            <span>
              About <small>{plan.data && counted(plan.data.runs, "run")}</small>
            </span>
            <input
              className="input"
              name="query"
              spellCheck={false}
              placeholder="All runs, or a query such as score:<1 depth:2"
              value={query}
              onChange={(event) => {
                setQuery(event.target.value);
                editDraft({});
              }}
            />
          </label>
          <Segmented<AskMode>
            label="Mode"
            value={draft.mode}
            options={[
              ["auto", "Auto"],
              ["simple", "Simple"],
              ["recursive", "Recursive"],
            ]}
            onChange={(mode) => editDraft({ mode })}
          />
        </div>
        <p className="small muted ask-plan">
          {plan.data?.reason}
          {plan.data &&
            draft.mode === "auto" &&
            scope.window === null &&
            " If the server lists a window, that decides."}
        </p>
      </div>
      <ModelPicker value={model} onChange={setModel} />
      <details>
        <summary className="muted">Limits</summary>
        <div className="row ask-limits">
          {LIMITS.map(([name, title, usual, least, step]) => (
            <label key={name} className="grow">
              {title}
              <input
                className="input"
                name={name}
                type="number"
                min={least}
                max={1e9}
                step={step}
                placeholder={usual}
                value={draft[name]}
                onChange={(event) => editDraft({ [name]: event.target.value })}
              />
            </label>
          ))}
        </div>
      </details>
      {error ? <Problem error={error} /> : null}
      <div className="row">
        <button className="button primary" disabled={pending !== null}>
          Ask <kbd>Enter</kbd>
        </button>
        <span className="small muted">
          {pending
            ? "Another question is still being answered."
            : "Text from these runs goes to the model that you chose."}
        </span>
      </div>
    </form>
  );
}
