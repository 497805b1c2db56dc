import type { ReactNode } from "react";
import { Link } from "react-router";
import type { RunView } from "../../api/bindings";
import { correctionsRoute } from "../routes";
import { type Aspect, openCorrection } from "./correcting";

export function CorrectLinks({ view }: { view: RunView }): ReactNode {
  const link = (aspect: Aspect, name: string): ReactNode => (
    <button className="link" onClick={() => openCorrection({ view }, aspect)}>
      {name}
    </button>
  );
  return (
    <p className="small muted correct-links">
      Correct {link("setting", "a setting")}, {link("pair", "the pair")} or {link("join", "the join")}.{" "}
      {view.summary.corrected && (
        <>
          You have corrected this run:{" "}
          <Link className="link" to={correctionsRoute}>
            see or undo that
          </Link>
          .
        </>
      )}
    </p>
  );
}
