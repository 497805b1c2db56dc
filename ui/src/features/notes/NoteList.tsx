import { Pencil, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Note, PlacedNote, Span } from "../../api/bindings";
import { pathName, TASK } from "../../viewer/paths";
import { Replaced } from "../label/Replaced";
import { changeNote, removeNote } from "./noting";

interface Props {
  notes: PlacedNote[];
  /** The user, who may change their own. */
  author: string;
  onOpen: (at: string | Span) => void;
}

export const placeName = ({ step, quote }: Note): string =>
  step ? pathName(step) : quote ? "quote" : "whole run";

export function ModelTag({ model }: { model: string }): ReactNode {
  return (
    <span className="tag suggested model-tag" title={`Written by the model ${model}`}>
      <span className="clip">{model}</span>
    </span>
  );
}

export function NoteList({ notes, author, onOpen }: Props): ReactNode {
  if (notes.length === 0) return null;
  return (
    <ul className="stack notes" aria-label="Notes">
      {notes.map((note) => (
        <li key={note.id}>
          <p className="text">{note.text}</p>
          {note.quote && <blockquote className="quote">{note.quote}</blockquote>}
          <Replaced kind="note" subject={note.id} />
          <div className="row small muted" title={note.created}>
            {note.detached ? (
              <span title="Its place is no longer in the log">Detached</span>
            ) : (
              <button className="link" onClick={() => onOpen(note.span ?? note.step ?? TASK)}>
                {placeName(note)}
              </button>
            )}
            {note.is_by_model ? (
              <ModelTag model={note.author} />
            ) : (
              <span className="clip">· {note.author}</span>
            )}
            <span className="push" />
            {note.author === author && !note.is_by_model && (
              <button className="icon-button" title="Change the note" onClick={() => changeNote(note)}>
                <Pencil />
              </button>
            )}
            <button className="icon-button" title="Remove the note" onClick={() => removeNote(note)}>
              <X />
            </button>
          </div>
        </li>
      ))}
    </ul>
  );
}
