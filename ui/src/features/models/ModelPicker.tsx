import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { read } from "../../api/queries";
import { addressOf, type ModelChoice, movedTo } from "./choice";
import { KeyField } from "./KeyField";
import { ModelField } from "./ModelField";

export { isChosen, type ModelChoice, useModelChoice } from "./choice";

interface Props {
  value: ModelChoice;
  onChange: (choice: ModelChoice) => void;
  /** Shown beside the word "Model". */
  modelNote?: ReactNode;
  /** A typed key will not travel with the request, so it counts only once it is kept. */
  mustKeepKey?: boolean;
  /** It cannot be asked for a reply, so its connection is tested by the model list. */
  isEmbedder?: boolean;
  takesFocus?: boolean;
}

/** Nothing is sent to the address until the user asks for its list or a test. */
export function ModelPicker(props: Props): ReactNode {
  const { value, onChange, modelNote, mustKeepKey = false, isEmbedder = false, takesFocus } = props;
  const { data: providers = [] } = useQuery(read("providers"));
  const preset = providers.find(({ id }) => id === value.provider);
  const group = (label: string, isHosted: boolean): ReactNode => (
    <optgroup label={label}>
      {providers
        .filter(({ hosted }) => hosted === isHosted)
        .map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
    </optgroup>
  );
  return (
    <div className="model-picker fields">
      <label>
        Provider
        <select
          className="input"
          name="provider"
          value={value.provider ?? ""}
          onChange={({ target }) =>
            onChange(movedTo(value, { provider: target.value || null, base_url: null }))
          }
        >
          <option value="">Any compatible</option>
          {group("Hosted", true)}
          {group("Your own server", false)}
        </select>
      </label>
      <label>
        <span>
          Address{" "}
          <small>{preset ? "only if it is not the usual one" : "an OpenAI-compatible base URL"}</small>
        </span>
        <input
          className="input"
          name="endpoint"
          required={!value.provider}
          data-autofocus={takesFocus || undefined}
          spellCheck={false}
          placeholder={preset?.base_url ?? "http://localhost:8080/v1"}
          value={value.base_url ?? ""}
          onChange={({ target }) =>
            onChange(movedTo(value, { provider: value.provider, base_url: target.value || null }))
          }
        />
      </label>
      <ModelField
        key={JSON.stringify(addressOf(value))}
        choice={value}
        note={modelNote}
        isEmbedder={isEmbedder}
        onChange={(model) => onChange({ ...value, model })}
      />
      <KeyField
        address={addressOf(value)}
        typed={value.api_key ?? ""}
        mustKeep={mustKeepKey}
        onType={(key) => onChange({ ...value, api_key: key || null })}
      />
    </div>
  );
}
