import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { read } from "../../api/queries";
import { CodeName } from "../codebook/CodeName";
import { scopeOf } from "../import/demo";
import { type ModelChoice, ModelPicker } from "../models/ModelPicker";
import { forgetReport, type Settings, USUAL_DOLLARS, useSettings } from "./session";

interface Props {
  query: string;
  onQuery: (query: string) => void;
  model: ModelChoice;
  onModel: (model: ModelChoice) => void;
  disabled: boolean;
}

function change(settings: Partial<Settings>): void {
  useSettings.setState(settings);
}

export function JudgeForm({ query, onQuery, model, onModel, disabled }: Props): ReactNode {
  return (
    <fieldset className="panel judge-form fields" disabled={disabled} onChange={forgetReport}>
      <label>
        Runs
        <input
          className="input"
          name="query"
          spellCheck={false}
          placeholder="All runs, or a query such as score:<1 -is:reviewed"
          value={query}
          onChange={(event) => onQuery(event.target.value)}
        />
      </label>
      <ModelPicker value={model} onChange={onModel} />
      <CodeChoice />
      <div className="judge-numbers">
        <NumberField name="window" label="Window" unit="tokens" placeholder="As listed" min={1000} />
        <NumberField name="temperature" label="Temperature" placeholder="Server’s" min={0} step="any" />
        <NumberField name="trialSize" label="Trial" unit="runs" min={1} />
        <NumberField
          name="dollars"
          label="Budget"
          unit="$"
          placeholder={String(USUAL_DOLLARS)}
          min={0}
          step="any"
        />
        <NumberField name="minutes" label="Time" unit="minutes" min={1} />
        <NumberField name="concurrency" label="Calls at once" min={1} />
      </div>
      <AuthorChoice query={query} />
    </fieldset>
  );
}

function CodeChoice(): ReactNode {
  const { data: codebook = [] } = useQuery(read("codebook"));
  const chosen = useSettings(({ codes }) => codes);
  const toggle = (name: string): void => {
    forgetReport();
    change({ codes: chosen.includes(name) ? chosen.filter((it) => it !== name) : [...chosen, name] });
  };
  return (
    <div className="stack" role="group" aria-label="Codes">
      <div className="row">
        <b>Codes</b>
        {chosen.length === 0 ? (
          <small>all of them, unless you pick some</small>
        ) : (
          <button className="link small" onClick={() => change({ codes: [] })}>
            Use all
          </button>
        )}
      </div>
      <div className="judge-codes">
        {codebook.map((code) => (
          <button
            key={code.name}
            title={code.definition}
            aria-pressed={chosen.includes(code.name)}
            onClick={() => toggle(code.name)}
          >
            <CodeName code={code} />
          </button>
        ))}
      </div>
    </div>
  );
}

function AuthorChoice({ query }: { query: string }): ReactNode {
  const author = useSettings((settings) => settings.author);
  const authors = useQuery(read("labelResults", `is:reviewed ${scopeOf(query)}`, null)).data?.authors ?? [];
  if (authors.length < 2 && author === null) return null;
  return (
    <label>
      Measure against
      <select
        className="input"
        value={author ?? ""}
        onChange={({ target }) => change({ author: target.value || null })}
      >
        <option value="">Everyone’s reviews</option>
        {authors.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

interface NumberProps {
  name: Exclude<keyof Settings, "codes" | "author">;
  label: string;
  unit?: string;
  placeholder?: string;
  min: number;
  step?: "any";
}

function NumberField({ name, label, unit, ...rest }: NumberProps): ReactNode {
  const value = useSettings((settings) => settings[name]);
  return (
    <label>
      <span>
        {label} <small>{unit}</small>
      </span>
      <input
        className="input"
        type="number"
        name={name}
        value={value}
        onChange={({ target }) => change({ [name]: target.value })}
        {...rest}
      />
    </label>
  );
}
