/** Applying and removing labels, and their notes. */

import { useLayoutEffect, useRef } from "react";
import { create } from "zustand";
import { type Code, commands, type Label, type Span } from "../../api/bindings";
import { cache, read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { holdKeysFor } from "../../kit/typeahead";
import { pathName } from "../../viewer/paths";
import { openDraft, saveLabelNote, writeNote } from "../notes/noting";
import { addedLabels, confirm, inTurn, lastEdit, say, undo } from "./edits";
import { keepKey, type KeyedCodes, useKeyedCodes } from "./keys";

export interface Target {
  run: string;
  step: string | null;
  span?: Span;
  /** In words: "step 5". */
  name: string;
}

export interface Labelling {
  target: Target;
  codes: KeyedCodes;
  apply: (code: Code) => void;
}

export function editNote({ id, run, code, step, quote, note }: Label): void {
  const save = (text: string) => saveLabelNote(id, run, text);
  openDraft({
    title: `Note on ${code}, ${step ? pathName(step) : "whole run"}`,
    quote,
    text: note ?? "",
    save,
  });
}

export const useCodeFinder = create<{ target: Target | null }>(() => ({ target: null }));

export const findCodeFor = (target: Target): void => useCodeFinder.setState({ target });

export async function ownLabels(run: string): Promise<Label[]> {
  const [{ labels }, { author }] = await Promise.all([
    cache.fetchQuery(read("view", run)),
    cache.fetchQuery(read("status")),
  ]);
  return labels.filter((label) => label.author === author);
}

async function lastLabel(run: string): Promise<Label | undefined> {
  const labels = await ownLabels(run);
  const added = addedLabels().flatMap((id) => labels.filter((label) => label.id === id));
  return added[0] ?? labels.at(-1);
}

export async function confirmLabel(
  label: Label,
  summary: string,
  undo: () => Promise<unknown> = () => commands.removeLabel(label.id),
): Promise<void> {
  await confirm({ run: label.run, summary, undo, added: label.id }, () => noteLast(label.run));
  await keepKey(label.code);
}

export function applyCode({ run, step, span, name }: Target, code: Code, isNew = false): void {
  if (span) getSelection()?.removeAllRanges();
  void inTurn(async () => {
    const before = await ownLabels(run);
    const label = await commands.addLabel({
      run,
      code: code.name,
      step: span ? null : step,
      span: span ?? null,
      quote: null,
      note: null,
      author: null,
    });
    const key = isNew && code.key ? `. Its key is ${code.key.toUpperCase()}` : "";
    // Undoing a second press must not take away the label that was there before.
    if (before.some(({ id }) => id === label.id)) say(`Already labelled ${code.title}: ${name}`);
    else await confirmLabel(label, `${code.title}: ${name}${key}`);
  });
}

export function removeLabel({ id, run, code }: Label): void {
  void inTurn(async () => {
    await commands.removeLabel(id);
    await confirm({ run, summary: `Removed the label ${code}`, undo: () => commands.restoreLabel(id) });
  });
}

async function flipExample({ id, run, code, is_example: was }: Label): Promise<void> {
  await commands.setLabelExample(id, !was);
  const summary = `${was ? "Unpinned" : "Pinned"} as an example of ${code}`;
  await confirm({ run, summary, undo: () => commands.setLabelExample(id, was) });
}

export const toggleExample = (label: Label): void => void inTurn(() => flipExample(label));

function withLastLabel(run: string, act: (label: Label) => unknown): Promise<unknown> {
  return inTurn(async () => {
    const label = await lastLabel(run);
    return label ? act(label) : say("You have no label on this run. Apply a code first.");
  });
}

/** What is typed before the dialog opens is the note, and must not apply codes. */
const noteLast = (run: string): void => holdKeysFor(withLastLabel(run, editNote));

/** The last edit from before the user last moved. */
let editLeftBehind: unknown;

/** Straight after a label, the note is that label's, as its confirmation offers. */
function note(target: Target): void {
  holdKeysFor(
    inTurn(async () => {
      const label = (await ownLabels(target.run)).find(({ id }) => id === lastEdit()?.added);
      if (label && !label.note && !target.span && lastEdit() !== editLeftBehind) editNote(label);
      else writeNote(target);
    }),
  );
}

/** Binds the codebook's keys to `target`. */
export function useLabelling(target: Target, isEnabled = true): Labelling {
  const codes = useKeyedCodes();
  const apply = (code: Code): void => applyCode(target, code);
  // Labelling a selection clears it, which is no move.
  const wasSelection = useRef(false);
  const isSelection = !!target.span;
  useLayoutEffect(() => {
    if (!wasSelection.current) editLeftBehind = lastEdit();
    wasSelection.current = isSelection;
  }, [target.run, target.step, isSelection]);
  useActions(
    isEnabled
      ? [
          ...codes.all
            .filter(({ usage }) => usage !== "dropped")
            .map((code) => ({
              title: `Label: ${code.title}`,
              keys: code.key ? [code.key.toUpperCase()] : [],
              run: () => apply(code),
            })),
          { title: "Find or make a code, and label with it…", keys: ["+"], run: () => findCodeFor(target) },
          { title: "Write a note", keys: ["N"], run: () => note(target) },
          { title: "Write a note on the last label", keys: ["Shift N"], run: () => noteLast(target.run) },
          {
            title: "Pin the last label as its code's example, or unpin it",
            keys: ["Shift E"],
            run: () => withLastLabel(target.run, flipExample),
          },
          { title: "Undo the last label, flag decision or mark", keys: ["Z", "Mod Z"], run: undo },
        ]
      : [],
  );
  return { target, codes, apply };
}
