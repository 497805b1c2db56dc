import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Span } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { read } from "../../api/queries";
import { pathName } from "../../viewer/paths";
import { rangeOf, type Stretch } from "../../viewer/reading/words";
import { markSelection, unmarkEvidence } from "../label/evidence";

interface Props {
  run: string;
  stretch: Stretch;
  /** Shows it in the whole input. */
  onRead: (span: Span) => void;
  /** For a screen that does not show the step already. */
  onStep?: (path: string) => void;
  onClose: () => void;
}

/** The text of a stretch of the reading map. */
export function StretchPreview({ run, stretch, onRead, onStep, onClose }: Props): ReactNode {
  const { data: slice, error } = useQuery(read("stretch", run, stretch.start, stretch.end));
  const { path, quote } = stretch;
  return (
    <section className="stretch-preview" aria-label={rangeOf(stretch)}>
      <div className="row small">
        <b>{rangeOf(stretch)}</b>
        <span className="muted wrap grow">{stretch.sentence}</span>
        {onStep && path !== null && (
          <button className="link" onClick={() => onStep(path)}>
            Open {pathName(path)}
          </button>
        )}
        {slice && (
          <button className="link" onClick={() => onRead({ ...slice, end: slice.start + slice.text.length })}>
            Read it in the input
          </button>
        )}
        {quote === null ? (
          <button
            className="link"
            title="Select the words first (Shift V)"
            // A press would otherwise clear the selection.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => markSelection(run)}
          >
            Mark as the evidence
          </button>
        ) : (
          <button
            className="link"
            onClick={() => {
              unmarkEvidence(run, quote);
              onClose();
            }}
          >
            Take the mark back
          </button>
        )}
        <button className="icon-button" title="Close (Esc)" onClick={onClose}>
          <X />
        </button>
      </div>
      <div
        className="box code mono text"
        tabIndex={0}
        data-place={slice && JSON.stringify(slice.place)}
        data-start={slice?.start}
      >
        {slice?.text ?? (error ? messageOf(error) : "…")}
      </div>
    </section>
  );
}
