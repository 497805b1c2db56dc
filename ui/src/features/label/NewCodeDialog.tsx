import { type KeyboardEvent, type ReactNode, useState } from "react";
import { commands } from "../../api/bindings";
import { sync } from "../../api/events";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { holdKeysFor } from "../../kit/typeahead";
import { applyCode, type Target, useNewCode } from "./labelling";

export function NewCodeDialog(): ReactNode {
  const { target } = useNewCode();
  return target && <NewCode target={target} />;
}

const CHOSEN_BY_FATHOM = { group: null, key: null, colour: null, retired: null };

function NewCode({ target }: { target: Target }): ReactNode {
  const [title, setTitle] = useState("");
  const [definition, setDefinition] = useState("");
  const [error, setError] = useState<unknown>(null);
  const close = (): void => useNewCode.setState({ target: null });
  const create = async (): Promise<void> => {
    const draft = { ...CHOSEN_BY_FATHOM, name: title, title, definition: definition.trim() || null };
    const { code } = await commands.changeCodebook({ kind: "add", draft });
    applyCode(target, code);
    // The next key may be the new code's.
    await sync();
    close();
  };
  const submit = (): void => holdKeysFor(create().catch(setError));
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submit();
  };
  return (
    <Dialog title={`New code for ${target.name}`} onClose={close}>
      <div className="fields stack">
        <label>
          Name
          <input
            className="input"
            name="title"
            placeholder="Wrong tool"
            autoComplete="off"
            data-autofocus
            value={title}
            onChange={(event) => setTitle(event.target.value)}
            onKeyDown={onKeyDown}
          />
        </label>
        <label>
          <span>
            Definition <small>can wait</small>
          </span>
          <input
            className="input"
            name="definition"
            placeholder="When does it apply?"
            autoComplete="off"
            value={definition}
            onChange={(event) => setDefinition(event.target.value)}
            onKeyDown={onKeyDown}
          />
        </label>
      </div>
      {error !== null && <Problem error={error} />}
      <div className="dialog-foot">
        <span className="small muted grow">It gets the next free key.</span>
        <button className="button primary" onClick={submit}>
          Create and apply <kbd>Enter</kbd>
        </button>
      </div>
    </Dialog>
  );
}
