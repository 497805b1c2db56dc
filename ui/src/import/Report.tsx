import { type ReactNode, useState } from "react";
import { Dialog } from "../app/Dialog";
import type { ImportReport } from "../bindings";
import { Fold } from "../viewer/Fold";
import { counted, fileName, sentenceCase, whole } from "../viewer/format";

const AT_A_TIME = 200;

function title({ cancelled, files, runs_added: added }: ImportReport): string {
  if (cancelled) return "Import cancelled";
  if (files === 0) return "Nothing could be imported";
  return added === 0
    ? `No new runs in ${counted(files, "file")}`
    : `Added ${counted(added, "run")} from ${counted(files, "file")}`;
}

function advice({ cancelled, files }: ImportReport): string {
  if (cancelled) return "Nothing was added to the study. Import the files again whenever you like.";
  if (files === 0)
    return "Fathom reads RLMLogger logs (plain or gzip), the library's returned objects, result tables in JSON, JSONL or CSV, and dataset files.";
  return "The study keeps its own copy of each file that it read, so moving those does no harm.";
}

export function Report({ report, onClose }: { report: ImportReport; onClose: () => void }): ReactNode {
  const skipped = new Set(report.skipped.map(({ path }) => path));
  const problems = report.problems.filter(({ path, line }) => line !== null || !skipped.has(path));
  return (
    <Dialog title={title(report)} width={760} onClose={onClose}>
      <p className="muted">{advice(report)}</p>
      <div className="dialog-body stack">
        <Lines
          name="Problems"
          lines={problems.map(({ path, line, message }) => [
            path,
            line === null ? message : `Line ${whole(line)}: ${message}`,
          ])}
        />
        <Lines
          name="Skipped"
          startsOpen={report.files === 0 || report.skipped.length <= 3}
          lines={report.skipped.map(({ path, reason }) => [path, sentenceCase(reason)])}
        />
        <Lines name="Read" lines={report.read.map(({ path, summary }) => [path, summary])} />
      </div>
      <div className="dialog-foot">
        <button className="button primary" data-autofocus onClick={onClose}>
          Done
        </button>
      </div>
    </Dialog>
  );
}

interface LinesProps {
  name: string;
  lines: [path: string, text: string][];
  startsOpen?: boolean;
}

function Lines({ name, lines, startsOpen = true }: LinesProps): ReactNode {
  const [limit, setLimit] = useState(AT_A_TIME);
  if (lines.length === 0) return null;
  return (
    <Fold
      title={
        <b>
          {name} ({whole(lines.length)})
        </b>
      }
      startsOpen={startsOpen}
    >
      <ul className="report-lines">
        {lines.slice(0, limit).map(([path, text], index) => (
          <li key={index}>
            <div title={path}>
              <div className="clip">{fileName(path)}</div>
              <div className="clip small muted">{path.split(/[\\/]/).slice(-3, -1).join("/")}</div>
            </div>
            <span className="wrap">{text}</span>
          </li>
        ))}
      </ul>
      {lines.length > limit && (
        <button className="link" onClick={() => setLimit(limit + AT_A_TIME)}>
          Show more
        </button>
      )}
    </Fold>
  );
}
