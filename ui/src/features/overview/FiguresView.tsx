import type { ReactNode } from "react";
import { Figure } from "../figures/Figure";
import { FIGURE_KINDS } from "../figures/kinds";
import { useKeptScroll } from "./useKeptScroll";

export function FiguresView({ query }: { query: string }): ReactNode {
  return (
    <div className="overview-body" tabIndex={0} {...useKeptScroll(`figures ${query}`)}>
      <div className="figure-grid">
        {FIGURE_KINDS.map((kind) => (
          <div key={kind} className="panel">
            <Figure kind={kind} query={query} />
          </div>
        ))}
      </div>
    </div>
  );
}
