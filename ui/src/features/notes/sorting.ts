/** Putting notes into codes and taking them out. Each can be undone. */

import { commands, type NoteCard } from "../../api/bindings";
import { confirm, say } from "../label/edits";

const removeLabels = (ids: string[]): Promise<unknown> =>
  Promise.all(ids.map((id) => commands.removeLabel(id)));
const restoreLabels = (ids: string[]): Promise<unknown> =>
  Promise.all(ids.map((id) => commands.restoreLabel(id)));

/** A label's own note stays with that label's code, as it would be gone with it. */
const labelsIn = (cards: NoteCard[], code: string | null): string[] =>
  cards.flatMap(({ id, codes }) =>
    codes.flatMap((it) => (it.code === code && it.label !== id ? it.label : [])),
  );

interface Move {
  /** A code's name or title, or those of a new one. */
  to: string;
  definition?: string | null;
  /** The code that the notes leave. */
  from?: string | null;
}

export async function sortNotes(
  cards: NoteCard[],
  { to, definition = null, from = null }: Move,
): Promise<void> {
  const notes = cards.map(({ id }) => id);
  const { labels, code, is_new_code, summary } = await commands.sortNotes({
    notes,
    code: to,
    definition,
    author: null,
  });
  const left = labelsIn(cards, from === code.name ? null : from);
  if (labels.length + left.length === 0) return say(summary);
  await removeLabels(left);
  const undo = async (): Promise<void> => {
    await Promise.all([removeLabels(labels), restoreLabels(left)]);
    // The codebook may have been changed again since.
    const { last_change } = await commands.fullCodebook();
    if (is_new_code && last_change === made) await commands.undoCodebookChange();
  };
  const made = is_new_code ? (await commands.fullCodebook()).last_change : null;
  await confirm({ run: cards[0]?.run ?? "", summary, undo });
}

export async function takeOut(cards: NoteCard[], code: string): Promise<void> {
  const labels = labelsIn(cards, code);
  if (labels.length === 0) return say("This is the label’s own note. Remove the label in its run.");
  await removeLabels(labels);
  const summary = `Took ${labels.length === 1 ? "a note" : `${labels.length} notes`} out of ${code}`;
  await confirm({ run: cards[0]?.run ?? "", summary, undo: () => restoreLabels(labels) });
}
