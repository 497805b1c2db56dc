import clsx from "clsx";
import { type ReactNode, useEffect, useRef } from "react";
import type { FileKind, ImportSummary } from "../../api/bindings";
import { Fold } from "../../viewer/Fold";
import { counted, whole } from "../../viewer/format";
import { FileLines } from "./FileLines";

const DATA_FILE = /\.(jsonl?|ndjson|[ct]sv)(\.gz)?$/i;

interface Props {
  summary: ImportSummary;
  shown: FileKind | undefined;
  show: (path: string) => void;
}

export function FileKinds({ summary: { kinds, problems }, shown, show }: Props): ReactNode {
  const others = kinds.find((kind) => kind.state === "other");
  const listed = kinds.filter((kind) => kind !== others);
  const current = useRef<HTMLLIElement>(null);
  const first = shown?.paths[0];
  useEffect(() => void current.current?.scrollIntoView({ block: "nearest" }), [first]);
  const offer = (path: string): ReactNode =>
    DATA_FILE.test(path) && (
      <button className="link" onClick={() => show(path)}>
        Show its fields
      </button>
    );
  return (
    <section className="panel stack" aria-label="Files">
      <h2>Files</h2>
      {kinds.length === 0 && <p className="muted">The study has no file from here.</p>}
      {listed.length > 0 && (
        <ul className="file-kinds">
          {listed.map((kind) => (
            <li key={kind.paths[0]} ref={kind === shown ? current : null}>
              <button aria-current={kind === shown} onClick={() => show(kind.paths[0] ?? "")}>
                <span className={clsx("wrap", kind.state === "read" && "is-read")}>{kind.pattern}</span>
                <span className="number muted">{counted(kind.paths.length, "file")}</span>
                <Outcome kind={kind} />
              </button>
            </li>
          ))}
        </ul>
      )}
      {problems.length > 0 && (
        <Fold title={<span className="tag caution">{counted(problems.length, "problem")}</span>}>
          <FileLines
            lines={problems.map(({ path, line, message }) => [
              path,
              line === null ? message : `Line ${whole(line)}: ${message}`,
            ])}
          />
        </Fold>
      )}
      {others && (
        <Fold
          title={`${counted(others.paths.length, "other file")}: ${others.summary.toLowerCase()}`}
          startsOpen={listed.length === 0}
        >
          <FileLines lines={others.paths.map((path) => [path, offer(path)])} />
        </Fold>
      )}
    </section>
  );
}

function Outcome({ kind: { state, summary } }: { kind: FileKind }): ReactNode {
  if (state !== "may_hold_runs" && state !== "unreadable") return <span>{summary}</span>;
  return (
    <span className="wrap">
      <span className="tag caution">Not read</span>{" "}
      {state === "may_hold_runs" ? (
        <span className="link">May hold runs: say what its fields mean</span>
      ) : (
        summary
      )}
    </span>
  );
}
