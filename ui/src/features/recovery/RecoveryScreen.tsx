import { useMutation } from "@tanstack/react-query";
import { CircleCheck, LifeBuoy, LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { commands, type Repair } from "../../api/bindings";
import { useDamage } from "../../api/errors";
import { Problem } from "../../kit/Notice";

/** It takes every screen's place. Nothing is changed until the user agrees. */
export function RecoveryScreen({ isOpen }: { isOpen: boolean }): ReactNode {
  // Not a query: it reads the whole study, which should happen only when asked for.
  const { mutate: check, data: repairs, error } = useMutation({ mutationFn: commands.repairs });
  const restore = useMutation({ mutationFn: commands.restore });
  const open = useMutation({ mutationFn: commands.reopen, onSuccess: () => location.reload() });
  useEffect(() => void check(), [check]);

  const shown = restore.data ?? repairs;
  const failure = open.error ?? restore.error ?? error;
  const isSound = restore.isSuccess || repairs?.length === 0;
  const isBusy = restore.isPending || open.isPending || (!repairs && !error);
  const isLossy = repairs?.some(({ has_backup: hasBackup, loss }) => !hasBackup && loss !== null);
  const title = restore.isSuccess ? "The study is restored" : "The study’s files are sound";
  return (
    <div className="recovery">
      <div className="stack">
        <h1 className="row">
          {isSound ? <CircleCheck /> : <LifeBuoy />}
          {isSound ? title : "This study needs restoring"}
        </h1>
        {!shown && !error && <p className="muted">Checking the study’s files and backups…</p>}
        {shown?.map((repair) => (
          <RepairCard key={repair.file} repair={repair} isDone={restore.isSuccess} />
        ))}
        {repairs && !isSound && (
          <p className="muted">
            Nothing has been changed yet. A file that is replaced is kept beside the new one.
          </p>
        )}
        {failure && <Problem error={failure} />}
        <div className="row">
          {isSound && (
            <button className="button primary" autoFocus disabled={isBusy} onClick={() => open.mutate()}>
              Open the study
            </button>
          )}
          {repairs && !isSound && (
            <button className="button primary" disabled={isBusy} onClick={() => restore.mutate()}>
              {isLossy ? "Restore what is left" : "Restore"}
            </button>
          )}
          {!isSound && (
            <button className="button" disabled={isBusy} onClick={() => check()}>
              Check again
            </button>
          )}
          {!isSound && isOpen && (
            <button className="button" onClick={() => useDamage.setState({ isMet: false })}>
              Not now
            </button>
          )}
          {isBusy && <LoaderCircle className="spin" aria-label="Working" />}
        </div>
      </div>
    </div>
  );
}

function RepairCard({ repair, isDone }: { repair: Repair; isDone: boolean }): ReactNode {
  return (
    <section className="repair stack">
      {!isDone && <h2 role="alert">{repair.problem}</h2>}
      <p className="small muted mono">{repair.file}</p>
      <p>{repair.remedy}</p>
      {repair.loss && <p className="callout">{repair.loss}</p>}
      {repair.lost_files.length > 0 && (
        <ul className="small mono" tabIndex={0} aria-label="Lost files">
          {repair.lost_files.map((file) => (
            <li key={file}>{file}</li>
          ))}
        </ul>
      )}
      {repair.kept_as && (
        <p className="small muted">
          The old file is kept as <span className="mono">{repair.kept_as}</span>
        </p>
      )}
    </section>
  );
}
