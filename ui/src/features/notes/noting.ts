/** Writing, changing and removing notes. */

import { create } from "zustand";
import { commands, type Note, type Span } from "../../api/bindings";
import { confirm, inTurn, syncEdits } from "../label/edits";

export interface Draft {
  title: string;
  quote: string | null;
  text: string;
  /** Given the trimmed text, which may be empty. */
  save: (text: string) => Promise<unknown>;
}

export const useDraft = create<{ draft: Draft | null }>(() => ({ draft: null }));

export const openDraft = (draft: Draft): void => useDraft.setState({ draft });

interface Place {
  run: string;
  step: string | null;
  span?: Span;
  name: string;
}

export function writeNote({ run, step, span, name }: Place): void {
  const save = async (text: string): Promise<void> => {
    if (!text) return;
    const place = { step: span ? null : step, span: span ?? null, quote: null };
    const { id } = await commands.addNote({ run, text, author: null, ...place });
    await confirm({ run, summary: `Note on ${name}`, undo: () => commands.setNoteRemoved(id, true) });
  };
  openDraft({ title: `Note on ${name}`, quote: span ? String(getSelection()) : null, text: "", save });
}

async function remove({ id, run }: Note): Promise<void> {
  await commands.setNoteRemoved(id, true);
  await confirm({ run, summary: "Removed a note", undo: () => commands.setNoteRemoved(id, false) });
}

export const removeNote = (note: Note): void => void inTurn(() => remove(note));

export function changeNote(note: Note): void {
  const { id, run, quote, text: before } = note;
  const save = async (text: string): Promise<void> => {
    if (text === before) return;
    if (!text) return remove(note);
    await commands.setNoteText(id, text);
    await confirm({ run, summary: "Changed a note", undo: () => commands.setNoteText(id, before) });
  };
  openDraft({ title: "Change the note", quote, text: before, save });
}

/** An empty text takes the label's note away. */
export const saveLabelNote = (label: string, run: string, text: string): Promise<void> =>
  commands.setLabelNote(label, text || null).then(() => syncEdits(run));
