import type { ReactNode } from "react";
import type { Change, Draft, Typed } from "./draft";

export interface Editing {
  draft: Draft;
  change: Change;
}

interface Props extends Editing {
  name: keyof Typed;
  label: string;
  note?: string | undefined;
  /** What holds while the field is empty. */
  usual?: string | number | null;
  takesFocus?: boolean;
}

export function TypedField({ draft, change, name, label, note, usual, takesFocus }: Props): ReactNode {
  return (
    <label>
      <span className="clip">
        {label} {note && <small>{note}</small>}
      </span>
      <input
        className="input"
        name={name}
        spellCheck={false}
        data-autofocus={takesFocus || undefined}
        placeholder={String(usual ?? "")}
        value={draft[name]}
        onChange={({ target }) => change({ [name]: target.value })}
      />
    </label>
  );
}
