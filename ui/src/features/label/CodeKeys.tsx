import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { codeColour } from "../../viewer/tags";
import { createCodeFor, type Labelling } from "./labelling";

interface Props {
  labelling: Labelling;
  scope: ReactNode;
  showsDefinitions: boolean;
}

export function CodeKeys({ labelling: { target, codes, apply }, scope, showsDefinitions }: Props): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const keyed = codes.filter((code) => code.key);
  const unkeyed = codes.filter((code) => !code.key);
  const groups = unkeyed.map((code) => code.group);
  const shown = showsAll
    ? [...keyed, ...unkeyed.sort((a, b) => groups.indexOf(a.group) - groups.indexOf(b.group))]
    : keyed;
  return (
    <section className="stack">
      <div className="row label-target">
        <h2 className="clip grow">Label {target.name}</h2>
        {scope}
      </div>
      {/* A press must not clear the selection that it is about to label. */}
      <div
        className={clsx("codes", showsDefinitions && "defined", showsAll && "all")}
        onMouseDown={(event) => event.preventDefault()}
      >
        {shown.map((code, index) => (
          <button
            key={code.name}
            className={code.group === shown[index - 1]?.group ? undefined : "starts-group"}
            style={{ "--code": codeColour(code) }}
            title={`${code.group}: ${code.definition}`}
            onClick={() => apply(code)}
          >
            <kbd>{code.key?.toUpperCase() ?? "\u00a0"}</kbd>
            <span className={showsDefinitions ? "wrap" : "clip"}>
              <span className="code-title">{code.title}</span>{" "}
              {showsDefinitions && <span className="definition">{code.definition}</span>}
            </span>
          </button>
        ))}
        {unkeyed.length > 0 && (
          <button className="starts-group" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            <kbd aria-hidden>{showsAll ? "−" : "…"}</kbd>{" "}
            {showsAll ? "Fewer codes" : `${unkeyed.length} more`}
          </button>
        )}
        <button
          className={clsx(unkeyed.length === 0 && "starts-group")}
          onClick={() => createCodeFor(target)}
        >
          <kbd>+</kbd> New code…
        </button>
      </div>
    </section>
  );
}
