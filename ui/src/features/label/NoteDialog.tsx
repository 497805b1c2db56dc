import { type ReactNode, useState } from "react";
import type { Label } from "../../api/bindings";
import { report } from "../../api/errors";
import { Dialog } from "../../kit/Dialog";
import { holdKeysFor } from "../../kit/typeahead";
import { pathName } from "../../viewer/paths";
import { saveNote, useNote } from "./labelling";

export function NoteDialog(): ReactNode {
  const { label } = useNote();
  return label && <Note label={label} />;
}

function Note({ label }: { label: Label }): ReactNode {
  const [note, setNote] = useState(label.note ?? "");
  const close = (): void => useNote.setState({ label: null });
  const save = (): void => holdKeysFor(saveNote(label, note).then(close, report));
  return (
    <Dialog
      title={`Note on ${label.code}, ${label.step ? pathName(label.step) : "whole run"}`}
      onClose={close}
    >
      {label.quote && <blockquote className="quote">{label.quote}</blockquote>}
      <textarea
        className="input"
        aria-label="Note"
        placeholder="What went wrong here?"
        rows={4}
        data-autofocus
        value={note}
        onChange={(event) => setNote(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          save();
        }}
      />
      <div className="dialog-foot">
        <span className="small muted grow">
          <kbd>Shift Enter</kbd> for a new line
        </span>
        <button className="button primary" onClick={save}>
          Save <kbd>Enter</kbd>
        </button>
      </div>
    </Dialog>
  );
}
