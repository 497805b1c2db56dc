/** Edits reach the study in the order of their keys, are on disk before they are confirmed, and can be undone. */

import { useLayoutEffect } from "react";
import { toast } from "sonner";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { cache, hiddenLabelsOf } from "../../api/queries";
import { holdKeysFor } from "../../kit/typeahead";

interface Edit {
  run: string;
  /** What was done, in words. */
  summary: string;
  undo: () => Promise<unknown>;
  /** The id of the label that it added. */
  added?: string;
}

/** A screen that shows one run after another, so that an edit may be to a run that has gone by. */
interface Sequence {
  nameOf: (run: string) => string | null;
  show: (run: string) => Promise<unknown>;
}

const history: Edit[] = [];
let turn: Promise<unknown> = Promise.resolve();
let sequence: Sequence | null = null;

/** Does `work` after all earlier edits, which the cache shows by then. */
export function inTurn(work: () => Promise<unknown>): Promise<unknown> {
  turn = turn.then(work).catch(report);
  return turn;
}

export const editsSaved = (): Promise<unknown> => turn;

/** Resolves when the cache shows an edit to `run`, even if that run has left the screen. */
export async function syncEdits(run: string): Promise<void> {
  await sync();
  await cache.refetchQueries({ ...hiddenLabelsOf(run), stale: true });
}

export function say(message: string): void {
  toast(message, {
    id: "edit",
    duration: 4000,
    description: undefined,
    action: undefined,
    cancel: undefined,
  });
}

/** Confirms an edit that the study has made. */
export function confirm(edit: Edit, onNote?: () => void): Promise<void> {
  history.push(edit);
  const name = sequence?.nameOf(edit.run);
  toast(edit.summary, {
    description: name,
    id: "edit",
    duration: 4000,
    action: { label: "Undo (Z)", onClick: undo },
    // By the time it is read, N may be for another run.
    cancel: onNote && !name ? { label: "Note (N)", onClick: onNote } : undefined,
  });
  return syncEdits(edit.run);
}

/** The ids of the labels added since the window opened, newest first. */
export const addedLabels = (): string[] => history.flatMap(({ added }) => added ?? []).reverse();

export const lastEdit = (): Edit | undefined => history.at(-1);

export function undo(): void {
  holdKeysFor(
    inTurn(async () => {
      const edit = history.pop();
      if (!edit) return say("Nothing to undo");
      await edit.undo();
      await syncEdits(edit.run);
      await sequence?.show(edit.run);
      say(`Undone: ${edit.summary}`);
    }),
  );
}

/** Has confirmations name their run, and an undo bring it back. */
export function useSequence(current: Sequence): void {
  useLayoutEffect(() => {
    sequence = current;
    return () => void (sequence = null);
  });
}
