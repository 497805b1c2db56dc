import clsx from "clsx";
import type { ReactNode } from "react";
import { codeColour } from "../../viewer/tags";
import { dropStartingCodes } from "../codebook/changes";
import { writeNote } from "../notes/noting";
import { findCodeFor, type Labelling } from "./labelling";
import type { KeyedCode } from "./loans";

interface Props {
  labelling: Labelling;
  scope: ReactNode;
  showsDefinitions: boolean;
}

export function CodeKeys({ labelling: { target, codes, apply }, scope, showsDefinitions }: Props): ReactNode {
  const button = (code: KeyedCode): ReactNode => (
    <button key={code.name} title={code.definition} onClick={() => apply(code)}>
      <CodeKey code={code} />
      <span className="wrap">
        <span className="code-title">{code.title}</span>{" "}
        {showsDefinitions && <span className="definition">{code.definition}</span>}
      </span>
    </button>
  );
  const isUntouched = codes.used.length === 0 && codes.all.some(({ usage }) => usage !== "dropped");
  return (
    <section className="code-keys">
      <div className="row label-target">
        <h2 className="clip grow">Label {target.name}</h2>
        {scope}
      </div>
      {/* A press must not clear the selection that it is about to label. */}
      <div
        className={clsx("codes", showsDefinitions && "defined")}
        onMouseDown={(event) => event.preventDefault()}
      >
        {codes.used.map(button)}
        <button onClick={() => findCodeFor(target)}>
          <kbd className="code-key">+</kbd> Find or make a code…
        </button>
        <button onClick={() => writeNote(target)}>
          <kbd className="code-key">N</kbd> Write a note…
        </button>
        {isUntouched && (
          <p className="small muted">
            Only your own codes?{" "}
            <button className="link" onClick={dropStartingCodes}>
              Start with none
            </button>
          </p>
        )}
        {codes.flagged.length > 0 && <h3>Flagged in this study</h3>}
        {codes.flagged.map(button)}
        {!target.span && <p className="small muted">Select text to label just that part.</p>}
      </div>
    </section>
  );
}

/** Dashed while it is only lent. */
export function CodeKey({ code }: { code: KeyedCode }): ReactNode {
  return (
    <kbd className={clsx("code-key", code.isLent && "lent")} style={{ "--code": codeColour(code) }}>
      {code.key?.toUpperCase()}
    </kbd>
  );
}
