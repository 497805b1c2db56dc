/** Applying, removing and undoing labels. The study commits each before the screen confirms it. */

import { useQuery } from "@tanstack/react-query";
import { toast } from "sonner";
import { create } from "zustand";
import { useActions } from "../app/actions";
import { queries, refresh, report } from "../app/backend";
import { type Code, commands, type Label, type Span } from "../bindings";

export interface Target {
  run: string;
  step: string | null;
  span?: Span;
  /** In words: "step 5". */
  name: string;
}

export interface Labelling {
  target: Target;
  codes: Code[];
  apply: (code: Code) => void;
}

export const useNote = create<{ label: Label | null }>(() => ({ label: null }));

export const editNote = (label: Label): void => useNote.setState({ label });

interface Edit {
  label: Label;
  wasAdded: boolean;
}

const history: Edit[] = [];
/** Keys can come faster than the study answers, and an undo must follow what it undoes. */
let queue: Promise<unknown> = Promise.resolve();

function inTurn(work: () => Promise<unknown>): void {
  queue = queue.then(work).then(refresh, report);
}

function confirm(message: string, edit: Edit): void {
  history.push(edit);
  toast(message, {
    id: "label",
    duration: 6000,
    action: { label: "Undo (Z)", onClick: undo },
    cancel: edit.wasAdded ? { label: "Note (N)", onClick: () => editNote(edit.label) } : undefined,
  });
}

function undo(): void {
  inTurn(async () => {
    const edit = history.pop();
    if (edit) await (edit.wasAdded ? commands.removeLabel : commands.restoreLabel)(edit.label.id);
    const message = edit
      ? `${edit.wasAdded ? "Removed" : "Restored"} the label ${edit.label.code}`
      : "Nothing to undo";
    toast(message, { id: "label", action: undefined, cancel: undefined });
  });
}

export function removeLabel({ id }: Label): void {
  inTurn(async () => {
    const label = await commands.removeLabel(id);
    confirm(`Removed the label ${label.code}`, { label, wasAdded: false });
  });
}

export function saveNote({ id }: Label, note: string): Promise<void> {
  return commands.setLabelNote(id, note.trim() || null).then((label) => {
    for (const edit of history) if (edit.label.id === id) edit.label = label;
    return refresh();
  });
}

function noteLast(labels: Label[]): void {
  inTurn(async () => {
    const last = history.at(-1);
    const label = last?.wasAdded ? last.label : labels.at(-1);
    if (label) editNote(label);
    else toast("Apply a code first; N then adds a note to it.");
  });
}

/** Binds the codebook's keys to `target`. `labels` are those already on screen. */
export function useLabelling(target: Target, labels: Label[], isEnabled = true): Labelling {
  const { data: codes = [] } = useQuery(queries.codebook());
  const apply = (code: Code): void => {
    const { run, step, span = null, name } = target;
    if (span) getSelection()?.removeAllRanges();
    inTurn(async () => {
      const label = await commands.addLabel({
        run,
        code: code.name,
        step: span ? null : step,
        span,
        quote: null,
        note: null,
        author: null,
      });
      // Undoing a second press must not take away the label that was there before.
      if (labels.some(({ id }) => id === label.id)) toast(`Already labelled ${code.title}: ${name}`);
      else confirm(`${code.title}: ${name}`, { label, wasAdded: true });
    });
  };
  useActions(
    isEnabled
      ? [
          ...codes.map((code) => ({
            title: `Label: ${code.title}`,
            keys: code.key ? [code.key.toUpperCase()] : [],
            run: () => apply(code),
          })),
          { title: "Write a note on the last label", keys: ["N"], run: () => noteLast(labels) },
          { title: "Undo the last label change", keys: ["Z", "Mod Z"], run: undo },
        ]
      : [],
  );
  return { target, codes, apply };
}
