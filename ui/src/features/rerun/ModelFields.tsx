import type { ReactNode } from "react";
import type { RerunPlan } from "../../api/bindings";
import { Segmented } from "../../kit/Segmented";
import { type ModelChoice, ModelPicker } from "../models/ModelPicker";
import { uses } from "./draft";
import { type Editing, TypedField } from "./TypedField";

interface Props extends Editing {
  plan: RerunPlan;
  root: ModelChoice;
  /** The original's model, if a real one. */
  logged: string | null;
  onChoose: (root: ModelChoice) => void;
}

export function ModelFields({ plan, root, logged, onChoose, ...editing }: Props): ReactNode {
  const { draft, change } = editing;
  const second = (role: "helper" | "embedder", words: string): ReactNode => {
    const choice = draft[role];
    const model = (role === "helper" && plan.helper_model) || "";
    return (
      <>
        <label className="choice">
          <input
            type="checkbox"
            name={role}
            checked={choice !== null}
            onChange={({ target }) =>
              change({ [role]: target.checked ? { ...root, model, api_key: null } : null })
            }
          />
          {words}
        </label>
        {choice && (
          <ModelPicker
            value={choice}
            onChange={(next) => change({ [role]: next })}
            mustKeepKey
            isEmbedder={role === "embedder"}
          />
        )}
      </>
    );
  };
  const loggedNote = logged && logged !== root.model.trim() && (
    <small>
      the log’s was{" "}
      <button className="link" type="button" onClick={() => onChoose({ ...root, model: logged })}>
        {logged}
      </button>
    </small>
  );
  return (
    <div className="lab-column">
      {plan.demo_model && !draft.fork && (
        <Segmented
          label="Who replies"
          value={draft.isDemo}
          onChange={(isDemo) => change(isDemo ? { isDemo, strategies: ["rlm"] } : { isDemo })}
          options={[
            [true, "Demo model (scripted)"],
            [false, "A real model"],
          ]}
        />
      )}
      {draft.isDemo ? (
        <p className="muted">
          <code>{plan.demo_model}</code> plays replies that were written for this sample, so it needs no key
          and no network, and says nothing about any real model. Its code really runs, in a sandbox. Try
          another depth: 0 is one plain call.
        </p>
      ) : (
        <>
          <ModelPicker value={root} onChange={onChoose} modelNote={loggedNote} takesFocus />
          <div className="lab-grid">
            <TypedField
              {...editing}
              name="temperature"
              label="Temperature"
              usual={plan.temperature ?? "default"}
            />
            <TypedField
              {...editing}
              name="max_output"
              label="Reply"
              note="tokens at most"
              usual={plan.max_output_tokens ?? "default"}
            />
            <TypedField {...editing} name="window" label="Window" note="tokens" usual="the server’s" />
          </div>
          {uses(draft, "rlm", "chunking") && second("helper", "Send sub-calls to another model")}
          {uses(draft, "rag") && second("embedder", "Rank passages by embeddings, not by words")}
        </>
      )}
    </div>
  );
}
