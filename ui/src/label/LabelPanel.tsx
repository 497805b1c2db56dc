import { Pencil, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Label, Span } from "../bindings";
import { pathName, TASK } from "../viewer/paths";
import { LabelTag } from "../viewer/tags";
import { editNote, type Labelling, removeLabel } from "./labelling";

interface Props {
  labelling: Labelling;
  labels: Label[];
  scope: ReactNode;
  onOpen: (at: string | Span) => void;
}

export function LabelPanel({ labelling: { target, codes, apply }, labels, scope, onOpen }: Props): ReactNode {
  return (
    <>
      {labels.length > 0 && (
        <ul className="stack labels" aria-label="Labels">
          {labels.map((label) => (
            <li key={label.id}>
              <div className="row">
                <LabelTag>{codes.find(({ name }) => name === label.code)?.title ?? label.code}</LabelTag>
                <button className="icon-button push" title="Edit the note" onClick={() => editNote(label)}>
                  <Pencil />
                </button>
                <button className="icon-button" title="Remove the label" onClick={() => removeLabel(label)}>
                  <X />
                </button>
              </div>
              {label.quote && <blockquote className="quote">{label.quote}</blockquote>}
              {label.note && <p className="text">{label.note}</p>}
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
      )}
      <section className="stack">
        <div className="row label-target">
          <h2 className="clip grow">Label {target.name}</h2>
          {scope}
        </div>
        {/* A press must not clear the selection that it is about to label. */}
        <div className="codes" onMouseDown={(event) => event.preventDefault()}>
          {codes.map((code, index) => (
            <button
              key={code.name}
              className={code.group === codes[index - 1]?.group ? undefined : "starts-group"}
              title={`${code.group}: ${code.definition}`}
              onClick={() => apply(code)}
            >
              {code.key && <kbd>{code.key.toUpperCase()}</kbd>}
              <span className="clip">{code.title}</span>
            </button>
          ))}
        </div>
        {!target.span && <p className="small muted">Select text to label just that part.</p>}
      </section>
    </>
  );
}
