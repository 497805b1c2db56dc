import type { ReactNode } from "react";
import type { OutlineRow, PageRun } from "../../api/bindings";
import { duration, joined, usage } from "../../viewer/format";
import { parentOf } from "../../viewer/paths";
import { Step } from "../../viewer/Step";
import { OutcomeIcon } from "../../viewer/tags";
import { NestedFacts } from "../../viewer/tree/NestedFacts";

interface Props {
  run: PageRun;
  rows: OutlineRow[];
  /** The step or sub-call to single out. */
  at: string;
  onOpen: (path: string) => void;
}

/** The steps and nested runs that `rows` name. */
export function Sections({ run, rows, at, onOpen }: Props): ReactNode {
  const steps = new Map(run.steps.map((step) => [step.path, step]));
  const nodes = new Map(run.tree.map((node) => [node.path, node]));
  return rows.map(({ path, level, action, seconds }) => {
    const step = steps.get(path);
    return (
      <section
        key={path}
        className="section"
        style={{ "--level": Math.min(level, 4) }}
        data-section={path}
        aria-current={path === at}
      >
        <div className="section-head">
          <span className="section-number">{path}</span>
          <h2 className="wrap">{action.caption}</h2>
          {action.kind !== "talk" && <OutcomeIcon outcome={action.outcome} />}
          <span className="small muted number push">
            {joined(step?.usage && usage(step.usage), seconds !== null && duration(seconds))}
          </span>
        </div>
        {!step && <NestedFacts node={nodes.get(path)} flags={[]} />}
        {step && (
          <Step
            step={step}
            showThinking={false}
            currentCall={parentOf(at) === path ? at : null}
            onOpen={onOpen}
          />
        )}
      </section>
    );
  });
}

/** Scrolls to a section, or else to a plain call. */
export function reveal(within: Element | null, path: string): void {
  const find = (name: string): Element | null | undefined =>
    within?.querySelector(`[data-${name}="${path}"]`);
  (find("section") ?? find("call"))?.scrollIntoView();
}
