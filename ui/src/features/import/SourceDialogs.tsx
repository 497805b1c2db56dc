import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { commands, type EarlierVersions, type Removal } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { Dialog } from "../../kit/Dialog";
import { FormDialog } from "../../kit/FormDialog";
import { counted, fileName, sentenceCase, whole } from "../../viewer/format";
import { isWithin, useWatches } from "./watching";

export interface Asked {
  paths: string[];
  /** What the user chose, in their words. */
  name: string;
  removal: Removal;
}

export function RemoveDialog({ asked, onClose }: { asked: Asked; onClose: () => void }): ReactNode {
  const { runs, labels, marks, notes, only_copies: onlyCopies } = asked.removal;
  const carried = [
    labels > 0 && counted(labels, "label"),
    marks > 0 && counted(marks, "review mark"),
    notes > 0 && counted(notes, "note"),
  ]
    .filter(Boolean)
    .join(" and ");
  const watches = useWatches();
  const isWatched = asked.paths.some((path) => watches.some(({ folder }) => isWithin(path, folder)));
  const remove = async (): Promise<void> => {
    const { files } = await commands.removeSources(asked.paths, carried !== "" || onlyCopies.length > 0);
    toast(`Removed ${counted(files.length, "file")} from the study`);
    await sync();
  };
  return (
    <FormDialog
      title={`Remove ${asked.name} from the study?`}
      verb="Remove"
      isQuestion
      submit={remove}
      onClose={onClose}
    >
      <p>
        {runs > 0 ? `${counted(runs, "run")} will go with it.` : "No run will go with it."} Fathom deletes its
        own copy, and leaves your files on disk.
      </p>
      {isWatched && <p>It lies in a watched folder, so it will come back unless you stop watching that.</p>}
      {onlyCopies.length > 0 && (
        <p className="callout wrong">
          The study may hold the only copy of{" "}
          {onlyCopies.length === 1 ? fileName(onlyCopies[0] ?? "") : counted(onlyCopies.length, "file")}, as
          Fathom cannot find the same text on disk. Removing cannot be undone.
        </p>
      )}
      {carried && (
        <p className="callout">
          Its runs carry {carried}. Labels, marks and notes are kept, and come back when you import it again.
        </p>
      )}
    </FormDialog>
  );
}

export function DropDialog({
  earlier,
  onClose,
}: {
  earlier: EarlierVersions;
  onClose: () => void;
}): ReactNode {
  const { files, left_over: leftOver } = earlier;
  const name = files.length === 1 ? fileName(files[0] ?? "") : counted(files.length, "file");
  const drop = async (): Promise<void> => {
    await commands.dropEarlierVersions(files);
    toast(leftOver > 0 ? `Dropped ${counted(leftOver, "run")}` : "Dropped the earlier versions");
    await sync();
  };
  return (
    <Dialog
      title={
        leftOver > 0
          ? `Drop ${counted(leftOver, "run")} that nothing replaces?`
          : "Drop the earlier versions?"
      }
      onClose={onClose}
    >
      <div className="dialog-body stack">
        <p className="wrap">
          {leftOver > 0
            ? `An earlier version of ${name} held ${counted(leftOver, "run")} that the version on disk does not. Such runs count in the figures until you drop them.`
            : `The earlier versions of ${name} hold no run that still counts.`}
        </p>
        <p className="callout">
          The study may have the only copy. Dropping deletes the earlier versions, with their replaced runs. A
          version that has your labels or corrections stays readable.
        </p>
      </div>
      <div className="dialog-foot">
        <button className="button" onClick={() => drop().then(onClose, report)}>
          Drop
        </button>
        <button className="button primary" data-autofocus onClick={onClose}>
          Keep <kbd>Enter</kbd>
        </button>
      </div>
    </Dialog>
  );
}

export function ProblemsDialog({ path, onClose }: { path: string; onClose: () => void }): ReactNode {
  const { data: problems = [] } = useQuery(read("sourceProblems", path));
  return (
    <Dialog title={`What could not be read in ${fileName(path)}`} width={680} onClose={onClose}>
      <ul className="dialog-body source-problems" tabIndex={0} data-autofocus>
        {problems.map(({ line, message }, at) => (
          <li key={at}>
            <span className="muted">{line === null ? "Whole file" : `Line ${whole(line)}`}</span>
            <span className="wrap">{sentenceCase(message)}</span>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
