import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { ForkAt } from "../../api/bindings";
import { read } from "../../api/queries";
import { Problem } from "../../kit/Notice";
import { Segmented } from "../../kit/Segmented";

type Edit = "code" | "message" | "none";

interface Props {
  run: string;
  fork: ForkAt;
  onChange: (fork: ForkAt) => void;
  onSuggested: () => void;
}

export function ForkFields({ run, fork, onChange, onSuggested }: Props): ReactNode {
  const { step, code, message } = fork;
  const { data: source, error } = useQuery(read("stepSource", run, step));
  if (!source) return error && <Problem error={error} />;
  const edit = (what: Edit): void =>
    onChange({
      step,
      code: what === "code" ? source.code : null,
      message: what === "message" ? source.message : null,
    });
  const options: [Edit, string][] = [
    ["none", "The model writes it anew"],
    ["code", "Edit its code"],
    ["message", "Edit its message"],
  ];
  const editor = (label: string, text: string, onType: (text: string) => void): ReactNode => (
    // The hidden copy of the text gives the editor its height, wrapped lines and all.
    <div key={label} className="fork-editor mono" data-text={text}>
      <textarea
        className="input mono"
        aria-label={label}
        rows={3}
        spellCheck={false}
        value={text}
        onChange={({ target }) => onType(target.value)}
      />
    </div>
  );
  const replayed = step === 2 ? "Step 1 is" : `Steps 1 to ${step - 1} are`;
  return (
    <div className="full stack fork">
      <div className="row">
        <Segmented<Edit>
          label={`Step ${step}`}
          value={code ? "code" : message === null ? "none" : "message"}
          options={options.filter(([what]) => what !== "code" || source.code.length > 0)}
          onChange={edit}
        />
        {step > 1 && <span className="small muted">{replayed} replayed, at no cost.</span>}
        {source.suggested_code && (
          <button
            className="link push"
            type="button"
            onClick={() => {
              onChange({ step, code: source.suggested_code, message: null });
              onSuggested();
            }}
          >
            Try the suggested edit
          </button>
        )}
      </div>
      {code?.map((cell, at) =>
        editor(`Cell ${at + 1}`, cell, (text) =>
          onChange({ ...fork, code: code.map((old, index) => (index === at ? text : old)) }),
        ),
      )}
      {message !== null && editor("Message", message, (text) => onChange({ ...fork, message: text }))}
    </div>
  );
}
