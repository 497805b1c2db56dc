import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";
import type { JoinBasis, RunView } from "../../api/bindings";
import { BASES, conditionName, fileName, joined, sentenceCase, settingName } from "../../viewer/format";
import { hasFields, RunFields } from "../../viewer/RunFields";
import { DepthDot, Verdict } from "../../viewer/tags";
import { openFieldLabels } from "../codebook/FieldLabelsDialog";
import { CorrectLinks } from "../correct/CorrectLinks";
import { orderedDiffRoute, runRoute } from "../routes";
import { OwnScore } from "../scores/OwnScore";

const JOINS: Record<JoinBasis, string> = {
  file_name: "joined by the log's file name",
  sample_id: "joined by sample id",
  path: "joined by the log's path",
  order: "joined by the order of answers",
  text: "joined by matching text",
  user: "joined by you",
};

export function Details({ view }: { view: RunView }): ReactNode {
  const { summary, settings, origins, siblings, live } = view;
  return (
    <>
      {!live && <OwnScore run={summary} />}
      <section className="stack">
        <h2>Settings</h2>
        {settings.length === 0 && <p className="muted">None were logged.</p>}
        {[...new Set(settings.map(({ basis }) => basis))].map((basis) => (
          <div key={basis}>
            <h3 className="basis">{sentenceCase(BASES[basis])}</h3>
            <dl className="settings">
              {settings
                .filter((setting) => setting.basis === basis)
                .map(({ name, value }) => (
                  <Fragment key={name}>
                    <dt className="wrap muted">{settingName(name)}</dt>
                    <dd className="wrap">{value}</dd>
                  </Fragment>
                ))}
            </dl>
          </div>
        ))}
        {!live && <CorrectLinks view={view} />}
      </section>
      {hasFields(view) && view.outline.length > 0 && (
        <section className="stack">
          <div className="row">
            <h2 className="grow">Fields</h2>
            <button className="link small" onClick={openFieldLabels}>
              Take one as labels…
            </button>
          </div>
          <RunFields view={view} />
        </section>
      )}
      {!live && (
        <section className="stack">
          <h2>Source files</h2>
          {origins.map(({ path, position, role, joined_by }, index) => (
            <div key={index} className="wrap">
              <div>{fileName(path)}</div>
              <div className="small">
                {joined(`${sentenceCase(role)}, position ${position}`, joined_by && JOINS[joined_by])}
              </div>
              <div className="small muted">in {path.slice(0, -fileName(path).length - 1)}</div>
            </div>
          ))}
          {view.not_recorded.length > 0 && (
            <p className="small muted wrap">This log has no record of: {view.not_recorded.join(", ")}.</p>
          )}
          {view.unknown_parts.length > 0 && (
            <p className="small muted wrap">Fathom could not read: {view.unknown_parts.join(", ")}.</p>
          )}
          <p className="small muted">
            Run id <code>{summary.id}</code>
          </p>
        </section>
      )}
      {siblings.length > 0 && (
        <section className="stack">
          <h2>Other runs of this sample</h2>
          {siblings.map((run) => (
            <div key={run.id}>
              <div className="row">
                <DepthDot run={run} />
                <Link className="link clip" to={runRoute(run.id)}>
                  {conditionName(run)}
                </Link>
                <Verdict run={run} />
                {!live && (
                  <Link className="link small push" to={orderedDiffRoute(summary, run)}>
                    Diff
                  </Link>
                )}
              </div>
              <div className="small muted wrap">
                {joined(
                  run.parent && "re-run",
                  run.model,
                  run.experiment ?? fileName(run.source),
                  run.step_count === 0 && "no log",
                )}
              </div>
            </div>
          ))}
        </section>
      )}
    </>
  );
}
