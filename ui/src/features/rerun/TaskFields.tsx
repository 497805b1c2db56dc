import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { RerunPlan } from "../../api/bindings";
import { report } from "../../api/errors";
import { choosePaths } from "../../platform/files";
import { counted } from "../../viewer/format";
import { type Editing, TypedField } from "./TypedField";

type Props = Editing & { plan: RerunPlan };

export function QuestionFields({ plan, ...editing }: Props): ReactNode {
  const { draft, change } = editing;
  const isSameTask = draft.question.trim() === plan.question?.trim();
  return (
    <>
      <label>
        Question
        <textarea
          className="input"
          name="question"
          rows={3}
          value={draft.question}
          onChange={({ target }) => change({ question: target.value })}
        />
      </label>
      <TypedField
        {...editing}
        name="expected"
        label="Expected answer"
        note="without one the run has no score"
        usual={isSameTask ? plan.expected : null}
      />
    </>
  );
}

export function ContextField({ plan, draft, change, isNew }: Props & { isNew: boolean }): ReactNode {
  const stated = plan.stated_context_chars;
  const isKnown = plan.context_chars !== null;
  const browse = (): void =>
    void choosePaths({ title: "Attach the context", kind: "file" }).then(
      ([path]) => path && change({ context: path }),
      report,
    );
  return (
    <>
      {!isKnown && !isNew && (
        <p className="callout">
          <TriangleAlert />
          The log does not hold this sample's context
          {stated !== null && `, which had ${counted(stated, "character")}`}. Attach it as a file.
        </p>
      )}
      <div className="row context-file">
        <label className="grow">
          Context file
          <input
            className="input"
            name="context"
            required={!isKnown}
            spellCheck={false}
            placeholder={isKnown ? "Leave empty to keep the logged context" : "Path of a text file"}
            value={draft.context}
            onChange={({ target }) => change({ context: target.value })}
          />
        </label>
        <button className="button" type="button" onClick={browse}>
          Browse…
        </button>
      </div>
    </>
  );
}

export function PromptField({ plan, draft, change, isQuery }: Props & { isQuery: boolean }): ReactNode {
  const { systemPrompt } = draft;
  const hasLogged = isQuery || plan.system_prompt !== null;
  const which = systemPrompt ? "edited" : systemPrompt === null && hasLogged ? "logged" : "own";
  const prompts = { logged: null, own: "", edited: plan.system_prompt ?? plan.own_system_prompt };
  return (
    <>
      <select
        className="input"
        name="prompt"
        aria-label="Which system prompt"
        value={which}
        onChange={({ target }) => change({ systemPrompt: prompts[target.value as typeof which] })}
      >
        {hasLogged && <option value="logged">The logged prompt, with its way of answering</option>}
        <option value="own">Fathom’s own</option>
        <option value="edited">Edit it…</option>
      </select>
      {systemPrompt && (
        <textarea
          className="input mono"
          name="system_prompt"
          aria-label="System prompt"
          rows={9}
          spellCheck={false}
          value={systemPrompt}
          onChange={({ target }) => change({ systemPrompt: target.value })}
        />
      )}
    </>
  );
}
