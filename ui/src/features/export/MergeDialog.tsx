import type { ReactNode } from "react";
import { commands } from "../../api/bindings";
import { report as complain } from "../../api/errors";
import { sync } from "../../api/events";
import { Dialog } from "../../kit/Dialog";
import { counted, whole } from "../../viewer/format";
import { useMerged } from "./files";

export function MergeDialog(): ReactNode {
  const { file, report } = useMerged();
  if (!report) return null;
  const close = (): void => useMerged.setState({ report: null });
  const putBack = (): Promise<void> =>
    Promise.all([
      ...report.labels_removed.map((id) => commands.restoreLabel(id)),
      ...report.notes_removed.map((id) => commands.setNoteRemoved(id, false)),
    ])
      .then(sync)
      .then(close, complain);
  const removed = Object.entries({ label: report.labels_removed, note: report.notes_removed })
    .filter(([, ids]) => ids.length > 0)
    .map(([noun, ids]) => counted(ids.length, noun));
  const facts = Object.entries({
    Authors: report.authors.join(", "),
    "New labels": report.labels_added,
    "Changed labels": report.labels_changed,
    "Labels already here": report.labels_known,
    "New notes": report.notes_added,
    "Changed notes": report.notes_changed,
    "Replaced versions kept": report.texts_kept,
    "New marks and rulings": report.marks_added,
    "New codes": report.codes_added.join(", "),
    "Changed codes": report.codes_changed.join(", "),
  }).filter(([, value]) => value);
  return (
    <Dialog title={`Merged ${file}`} onClose={close}>
      <div className="dialog-body stack">
        <p className="wrap">{report.summary}</p>
        <dl className="merge-facts">
          {facts.map(([name, value]) => (
            <div key={name}>
              <dt className="muted">{name}</dt>
              <dd className="wrap">{typeof value === "number" ? whole(value) : value}</dd>
            </div>
          ))}
        </dl>
        {report.labels_waiting > 0 && (
          <p className="callout">
            Import the missing runs to see {counted(report.labels_waiting, "more label")}.
          </p>
        )}
      </div>
      <div className="dialog-foot">
        {removed.length > 0 && (
          <button className="button" onClick={putBack}>
            Put back {removed.join(" and ")}
          </button>
        )}
        <button className="button primary" data-autofocus onClick={close}>
          Done <kbd>Enter</kbd>
        </button>
      </div>
    </Dialog>
  );
}
