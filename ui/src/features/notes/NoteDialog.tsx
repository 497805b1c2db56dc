import { type ReactNode, useState } from "react";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { holdKeysFor } from "../../kit/typeahead";
import { type Draft, useDraft } from "./noting";

export function NoteDialog(): ReactNode {
  const { draft } = useDraft();
  return draft && <NoteForm draft={draft} />;
}

function NoteForm({ draft }: { draft: Draft }): ReactNode {
  const [text, setText] = useState(draft.text);
  const [error, setError] = useState<unknown>(null);
  const close = (): void => useDraft.setState({ draft: null });
  const save = (): void => holdKeysFor(draft.save(text.trim()).then(close, setError));
  return (
    <Dialog title={draft.title} onClose={close}>
      {draft.quote && <blockquote className="quote">{draft.quote}</blockquote>}
      <textarea
        className="input"
        aria-label="Note"
        placeholder="What went wrong here?"
        rows={4}
        data-autofocus
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          save();
        }}
      />
      {error !== null && <Problem error={error} />}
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
