import type { ReactNode } from "react";
import type { Code } from "../../api/bindings";
import { codeColour } from "../../viewer/tags";

export function CodeName({ code }: { code: Code }): ReactNode {
  return (
    <span className="code-name">
      <i style={{ background: codeColour(code) }} />
      {code.title}
    </span>
  );
}
