import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { LoaderCircle, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { commands, type FileKind, type MappingChange } from "../../api/bindings";
import { read } from "../../api/queries";
import { Loading, Problem } from "../../kit/Notice";
import { runsRoute } from "../routes";
import { useChange } from "./changing";
import { FieldRoles } from "./FieldRoles";
import { FileLines } from "./FileLines";
import { importQuietly } from "./importing";
import { lastParts, shortener } from "./paths";
import { RunPreview } from "./RunPreview";

interface Props {
  kind: FileKind;
  /** The one of its files that gives the examples. */
  file: string;
  show: (path: string) => void;
}

/** How the files of one kind are read. */
export function Reading({ kind, file, show }: Props): ReactNode {
  const isPlain = kind.state === "unreadable" || (kind.state === "read" && !kind.is_mapped);
  return (
    <section className="panel stack reading" aria-label="How it is read">
      {isPlain ? <Plain kind={kind} /> : <Mapped kind={kind} file={file} show={show} />}
    </section>
  );
}

function Plain({ kind: { pattern, paths, format, summary } }: { kind: FileKind }): ReactNode {
  const runs = (path: string): ReactNode =>
    format && (
      <Link className="link" to={runsRoute(`source:"${path}"`)}>
        Show its runs
      </Link>
    );
  return (
    <>
      <h2 className="wrap">{format ? `How ${pattern} is read` : `Why ${pattern} is not read`}</h2>
      <p className="muted wrap">
        {format ? `Fathom knows this format (${format}), so no field needs a role.` : `${summary}.`}
      </p>
      <FileLines lines={paths.map((path) => [path, runs(path)])} />
    </>
  );
}

function Mapped({ kind, file, show }: Props): ReactNode {
  const { data: preview, error } = useQuery({
    ...read("previewTable", file),
    placeholderData: keepPreviousData,
  });
  const [row, setRow] = useState(0);
  const { mutate: change, isPending } = useChange(async (change: MappingChange | "forget") => {
    await (change === "forget" ? commands.forgetMapping(file) : commands.changeMapping(file, change));
    // Files that were skipped are not in the study yet.
    if (kind.format === null) await importQuietly(kind.paths);
  });
  const isRead = kind.state === "read";
  const name = kind.format !== null || kind.state === "may_hold_runs" ? kind.pattern : lastParts(file, 2);
  const shownRow = Math.min(row, Math.max((preview?.rows.length ?? 0) - 1, 0));
  const showFile = (path: string): void => {
    setRow(0);
    show(path);
  };
  return (
    <>
      <div className="row reading-head">
        <h2 className="wrap grow">{isRead ? `How ${name} is read` : `The fields of ${name}`}</h2>
        {isPending ? (
          <span className="row muted" role="status">
            <LoaderCircle className="spin" /> Reading again
          </span>
        ) : preview?.is_remembered ? (
          <span className="muted">
            As you set it ·{" "}
            <button className="link" onClick={() => change("forget")}>
              Let Fathom work it out
            </button>
          </span>
        ) : (
          isRead && <span className="muted">Worked out from the files</span>
        )}
      </div>
      {error && <Problem error={error} />}
      {!preview && !error && <Loading />}
      {preview && !error && (
        <div className="reading-body">
          <FieldRoles preview={preview} row={shownRow} change={change} />
          <div className="stack reading-result">
            <RunPreview preview={preview} row={shownRow} setRow={setRow} />
            {kind.paths.length > 1 && kind.state !== "other" && (
              <FileChooser paths={kind.paths} file={file} show={showFile} />
            )}
            {preview.problems.slice(0, 1).map((problem) => (
              <p key={problem} className="callout small">
                <TriangleAlert />
                {problem}
              </p>
            ))}
          </div>
        </div>
      )}
    </>
  );
}

const MOST_OFFERED = 200;

function FileChooser({ paths, file, show }: Omit<Props, "kind"> & { paths: string[] }): ReactNode {
  const short = shortener(paths);
  return (
    <label className="row small muted">
      From
      <select className="input" name="file" value={file} onChange={({ target }) => show(target.value)}>
        {[...new Set([...paths.slice(0, MOST_OFFERED), file])].map((path) => (
          <option key={path} value={path}>
            {short(path)}
          </option>
        ))}
      </select>
    </label>
  );
}
