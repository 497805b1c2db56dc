import { Fragment, type ReactNode } from "react";
import type { RunView } from "../api/bindings";

export const hasFields = (view: RunView): boolean => Object.keys(view.fields).length > 0;

/** The user's own fields of one run. */
export function RunFields({ view }: { view: RunView }): ReactNode {
  return (
    <dl className="settings run-fields">
      {Object.entries(view.fields).map(([name, value]) => (
        <Fragment key={name}>
          <dt className="wrap muted">{name}</dt>
          <dd className="wrap">
            {value} {name === view.summary.score_field && <span className="tag">The score</span>}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
