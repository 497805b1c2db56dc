import type { ReactNode } from "react";

/** One part of a transcript, beside the name of whoever or whatever produced it. */
export function Turn({ by, children }: { by: string; children: ReactNode }): ReactNode {
  return (
    <div className="turn">
      <div className="speaker">{by}</div>
      <div className="stack">{children}</div>
    </div>
  );
}
