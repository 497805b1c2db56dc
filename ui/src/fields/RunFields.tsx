import { Fragment, type ReactNode } from "react";
import type { RunView } from "../bindings";

export function RunFields({ view }: { view: RunView }): ReactNode {
  const fields = Object.entries(view.fields);
  if (fields.length === 0) return null;
  return (
    <section className="stack">
      <h2>Fields</h2>
      <dl className="settings run-fields">
        {fields.map(([name, value]) => (
          <Fragment key={name}>
            <dt className="wrap muted">{name}</dt>
            <dd className="wrap">
              {value} {name === view.summary.score_field && <span className="tag">The score</span>}
            </dd>
          </Fragment>
        ))}
      </dl>
    </section>
  );
}
