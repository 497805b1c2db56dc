import { Fragment, type ReactNode } from "react";
import type { Difference } from "../../api/bindings";
import { settingName } from "../../viewer/format";

const values = (texts: string[]): ReactNode =>
  texts.length > 0 ? texts.join(", ") : <i className="muted">not logged</i>;

export function SettingDifferences({ differences }: { differences: Difference[] }): ReactNode {
  return (
    <>
      <h2>Settings that differ</h2>
      {differences.length === 0 && <p className="muted">None that was logged.</p>}
      <dl className="setting-differences">
        {differences.map(({ name, a, b }) => (
          <Fragment key={name}>
            <dt className="muted wrap">{settingName(name)}</dt>
            <dd className="wrap">
              {values(a)} <span className="muted">→</span> {values(b)}
            </dd>
          </Fragment>
        ))}
      </dl>
    </>
  );
}
