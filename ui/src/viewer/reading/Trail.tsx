import type { ReactNode } from "react";
import type { TrailPart } from "../../api/bindings";

/** Where the evidence was shown, and what became of the expected answer. */
export function Trail({ parts, onOpen }: { parts: TrailPart[]; onOpen: (path: string) => void }): ReactNode {
  if (parts.length === 0) return null;
  return (
    <p className="trail wrap">
      {parts.map(({ text, path }, index) =>
        path === null ? (
          text
        ) : (
          <button key={index} className="link" onClick={() => onOpen(path)}>
            {text}
          </button>
        ),
      )}
    </p>
  );
}
