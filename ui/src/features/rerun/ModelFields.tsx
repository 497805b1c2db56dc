import type { ReactNode } from "react";
import type { RerunPlan } from "../../api/bindings";
import { Segmented } from "../../kit/Segmented";
import { type ModelChoice, ModelPicker } from "../models/ModelPicker";
import { uses } from "./draft";
import { Tick } from "./Tick";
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
        <Tick
          name={role}
          checked={choice !== null}
          onChange={(isOn) => change({ [role]: isOn ? { ...root, model, api_key: null } : null })}
        >
          {words}
          {model && !choice && <small className="muted"> They go to {model}, as in the log.</small>}
        </Tick>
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
    <div className="lab-column half">
      {plan.demo_model && (
        <Segmented
          label="Who replies"
          value={draft.isDemo}
          onChange={(isDemo) =>
            change(isDemo ? { isDemo, strategies: ["rlm"], noHelpers: false } : { isDemo })
          }
          options={[
            [true, "Demo model (scripted)"],
            [false, "A real model"],
          ]}
        />
      )}
      {draft.isDemo ? (
        <p className="muted">
          <code>{plan.demo_model}</code> plays replies that were written for this sample, so it needs no key
          and no network, and says nothing about any real model. Its code really runs, in a sandbox.{" "}
          {draft.fork
            ? "After your edit it goes on with its next reply."
            : "Try another depth: 0 is one plain call."}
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
          {plan.other_sampling && (
            <Tick
              name="logged_sampling"
              checked={!draft.defaultSampling}
              onChange={(keeps) => change({ defaultSampling: !keeps })}
            >
              Keep the logged {plan.other_sampling}
            </Tick>
          )}
          {uses(draft, "rlm", "chunking") &&
            !draft.noHelpers &&
            second("helper", "Send sub-calls to another model")}
          {uses(draft, "rag") && second("embedder", "Rank passages by embeddings, not by words")}
        </>
      )}
    </div>
  );
}
