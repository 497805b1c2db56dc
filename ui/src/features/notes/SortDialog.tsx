import { type ReactNode, useId, useState } from "react";
import { flushSync } from "react-dom";
import type { Code, NoteCard } from "../../api/bindings";
import { type FieldReader, FormDialog } from "../../kit/FormDialog";
import { holdKeysFor } from "../../kit/typeahead";
import { counted, sentenceCase } from "../../viewer/format";
import { sortNotes } from "./sorting";

export interface Sorting {
  cards: NoteCard[];
  title?: string;
  definition?: string | null;
}

interface Props {
  sorting: Sorting;
  codes: Code[];
  onSorted: () => void;
  onClose: () => void;
}

const QUOTED = 4;

const plain = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();

/** Makes a code of some notes, or adds them to the code whose name is typed. */
export function SortDialog({
  sorting: { cards, title = "", definition },
  codes,
  onSorted,
  onClose,
}: Props): ReactNode {
  const [typed, setTyped] = useState(sentenceCase(title));
  const list = useId();
  const known = codes.find((code) => [code.name, code.title].some((it) => plain(it) === plain(typed)));
  const submit = (field: FieldReader): Promise<void> => {
    const sorted = sortNotes(cards, { to: known?.name ?? typed, definition: field("definition") || null });
    // Keys that are typed meanwhile are the board's, so the dialog must be gone by then.
    const closed = sorted.then(onSorted).then(() => flushSync(onClose));
    holdKeysFor(closed);
    return closed;
  };
  return (
    <FormDialog
      title={`A code for ${counted(cards.length, "note")}`}
      verb={known ? "Add to it" : "Make the code"}
      submit={submit}
      onClose={onClose}
    >
      <ul className="sorted-notes">
        {cards.slice(0, QUOTED).map(({ id, text }) => (
          <li key={id} className="clip">
            {text}
          </li>
        ))}
        {cards.length > QUOTED && <li className="muted">and {cards.length - QUOTED} more</li>}
      </ul>
      <label>
        <span>
          Name <small>a new one, or a code that you have</small>
        </span>
        <input
          className="input"
          name="title"
          list={list}
          required
          data-autofocus
          value={typed}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setTyped(target.value)}
        />
        <datalist id={list}>
          {codes.map(({ name, title }) => (
            <option key={name} value={title} />
          ))}
        </datalist>
      </label>
      {known ? (
        <p className="muted">
          <b>{known.title}</b> is in the codebook. {known.definition}
        </p>
      ) : (
        <label>
          <span>
            Definition <small>can wait</small>
          </span>
          <input
            className="input"
            name="definition"
            placeholder="When does it apply?"
            defaultValue={definition ?? ""}
          />
        </label>
      )}
    </FormDialog>
  );
}
