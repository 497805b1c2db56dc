import type { ReactNode } from "react";
import { EXAMPLES } from "./filters";

export function QueryHelp({ onPick }: { onPick: (example: string) => void }): ReactNode {
  return (
    <dl className="query-help">
      {Object.entries(EXAMPLES).map(([name, examples]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {examples.map(([example, meaning]) => (
              <button key={example} tabIndex={-1} title={meaning} onClick={() => onPick(example)}>
                {example}
              </button>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
