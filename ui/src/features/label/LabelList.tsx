import { Pencil, Star, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Label, Span } from "../../api/bindings";
import { pathName, TASK } from "../../viewer/paths";
import { LabelTag } from "../../viewer/tags";
import { editNote, removeLabel, toggleExample } from "./labelling";
import { Replaced } from "./Replaced";

export function LabelList({
  labels,
  onOpen,
}: {
  labels: Label[];
  onOpen: (at: string | Span) => void;
}): ReactNode {
  if (labels.length === 0) return null;
  return (
    <ul className="stack labels" aria-label="Labels">
      {labels.map((label) => (
        <li key={label.id}>
          <div className="row">
            <LabelTag code={label.code} hasTitle />
            <button
              className="icon-button push example"
              title={
                label.is_example
                  ? "An example of its code; unpin it"
                  : "Pin as an example of its code (Shift E)"
              }
              aria-pressed={label.is_example}
              onClick={() => toggleExample(label)}
            >
              <Star />
            </button>
            <button className="icon-button" title="Edit the note (Shift N)" onClick={() => editNote(label)}>
              <Pencil />
            </button>
            <button className="icon-button" title="Remove the label" onClick={() => removeLabel(label)}>
              <X />
            </button>
          </div>
          {label.quote && <blockquote className="quote">{label.quote}</blockquote>}
          {label.note && <p className="text">{label.note}</p>}
          <Replaced kind="note" subject={label.id} />
          <div className="small muted wrap" title={label.created}>
            {label.detached ? (
              "Detached: its place is no longer in the log"
            ) : (
              <button className="link" onClick={() => onOpen(label.span ?? label.step ?? TASK)}>
                {label.step ? pathName(label.step) : label.span ? "quote" : "whole run"}
              </button>
            )}{" "}
            · {label.author}
          </div>
        </li>
      ))}
    </ul>
  );
}
