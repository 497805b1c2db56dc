import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import type { Amendment, RunView } from "../../api/bindings";
import { read } from "../../api/queries";
import { BASES } from "../../viewer/format";

const USUAL_NAMES = ["dataset", "model", "depth", "method", "max_steps"];
const MOST_OFFERED = 12;

function Offers({ texts, onPick }: { texts: string[]; onPick: (text: string) => void }): ReactNode {
  return (
    <div className="offers">
      {texts.slice(0, MOST_OFFERED).map((text) => (
        <button
          key={text}
          type="button"
          tabIndex={-1}
          className="clip"
          title={text}
          onClick={() => onPick(text)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

function present(view: RunView, name: string): string {
  const setting = view.settings.find((setting) => setting.name === name);
  if (setting) return `now ${setting.value}, ${BASES[setting.basis]}`;
  return `now ${(name === "dataset" && view.summary.dataset) || "unknown"}`;
}

export function SettingFields({
  view,
  onChange,
}: {
  view: RunView | null;
  onChange: (amendment: Amendment | null) => void;
}): ReactNode {
  const keys = useQuery(read("overview", "")).data?.keys ?? [];
  const [name, setName] = useState("");
  const [value, setValue] = useState("");
  // Asked for outright, so that an early Enter cannot blank a setting of many runs.
  const [isUnknown, setUnknown] = useState(false);
  const valueInput = useRef<HTMLInputElement>(null);
  const update = (name: string, value: string, isUnknown: boolean): void => {
    setName(name);
    setValue(value);
    setUnknown(isUnknown);
    const isComplete = name.trim() !== "" && (isUnknown || value.trim() !== "");
    onChange(isComplete ? { kind: "setting", name, value: isUnknown ? null : value } : null);
  };
  const names = [...new Set([...USUAL_NAMES, ...(view?.settings ?? keys).map(({ name }) => name)])].filter(
    (name) => name !== "rerun",
  );
  const isKnown = names.includes(name);
  return (
    <div className="fields setting-fields">
      <div>
        <label>
          Setting
          <input
            className="input"
            name="setting"
            autoFocus
            data-autofocus
            spellCheck={false}
            placeholder="One below, or a new one"
            value={name}
            onChange={(event) => update(event.target.value, value, isUnknown)}
          />
        </label>
        <Offers
          texts={names.filter((known) => isKnown || known.includes(name.trim().toLowerCase()))}
          onPick={(name) => {
            update(name, "", false);
            valueInput.current?.focus();
          }}
        />
      </div>
      <div>
        <label>
          <span className="clip">Value {view && isKnown && <small>{present(view, name)}</small>}</span>
          <input
            ref={valueInput}
            className="input"
            name="value"
            spellCheck={false}
            placeholder={isUnknown ? "Unknown" : ""}
            value={isUnknown ? "" : value}
            onChange={(event) => update(name, event.target.value, false)}
          />
        </label>
        <Offers
          texts={keys.find((key) => key.name === name)?.examples ?? []}
          onPick={(value) => update(name, value, false)}
        />
        <label className="row unknown-value">
          <input
            type="checkbox"
            checked={isUnknown}
            onChange={(event) => update(name, value, event.target.checked)}
          />
          The true value is unknown
        </label>
      </div>
    </div>
  );
}
