/** The board's cursor and selection, and the keys that act on them. */

import { useQuery } from "@tanstack/react-query";
import { useLocation, useNavigate } from "react-router";
import { create } from "zustand";
import type { Code, NoteCard } from "../../api/bindings";
import { read } from "../../api/queries";
import { type Action, useActions } from "../../kit/actions";
import { holdKeysFor } from "../../kit/typeahead";
import { inTurn, say, undo } from "../label/edits";
import { runRoute } from "../routes";
import { type Columns, type Cursor, nearest, type Pile, rowsOf } from "./columns";
import { changeNote, openDraft, removeNote, saveLabelNote } from "./noting";
import type { Sorting } from "./SortDialog";
import { sortNotes, takeOut } from "./sorting";

/** They outlast the screen, so that a run can be read and the board come back as it was. */
export const usePlace = create<{ cursor: Cursor; selected: string[] }>(() => ({
  cursor: { column: 0, row: 0 },
  selected: [],
}));

export const clearSelection = (): void => usePlace.setState({ selected: [] });

export const toggle = (id: string): void =>
  usePlace.setState(({ selected }) => ({
    selected: selected.includes(id) ? selected.filter((it) => it !== id) : [...selected, id],
  }));

interface Board {
  notes: NoteCard[];
  columns: Columns;
  codes: Code[];
  /** False while the keys are another column's. */
  isActive: boolean;
  onSort: (sorting: Sorting) => void;
  onFind: (code: string) => void;
}

export const sortingOf = (pile: Pile & { is: "group" }, notes: NoteCard[]): Sorting => ({
  ...pile.group,
  cards: notes.filter(({ id }) => pile.group.notes.includes(id)),
});

function change(card: NoteCard, author?: string): void {
  if (card.is_by_model || card.author !== author) return say(`This note is by ${card.author}.`);
  if (!card.is_of_label) return changeNote(card);
  const save = (text: string) => saveLabelNote(card.id, card.run, text);
  openDraft({ title: "Change the label’s note", quote: card.quote, text: card.text, save });
}

export function useBoardKeys({ notes, columns, codes, isActive, onSort, onFind }: Board) {
  const navigate = useNavigate();
  const { pathname, search } = useLocation();
  const author = useQuery(read("status")).data?.author;
  const place = usePlace();
  const cursor = nearest(columns, place.cursor);
  const here = cursor && rowsOf(columns[cursor.column])[cursor.row];
  const selected = notes.filter(({ id }) => place.selected.includes(id));
  const chosen = selected.length > 0 || !here ? selected : [here.card];
  const move = (columnsOn: -1 | 0 | 1, rowsOn: number) => (): void => {
    const wanted = cursor && { column: cursor.column + columnsOn, row: cursor.row + rowsOn };
    const found = wanted && nearest(columns, wanted, columnsOn || 1);
    if (found) usePlace.setState({ cursor: found });
  };
  const edit = (work: () => Promise<unknown>): void => holdKeysFor(inTurn(() => work().then(clearSelection)));
  const makeCode = (): void =>
    onSort(
      selected.length === 0 && here?.pile.is === "group" ? sortingOf(here.pile, notes) : { cards: chosen },
    );
  const actionsAt = ({ pile, card }: NonNullable<typeof here>): (Action | false)[] => [
    { keys: ["J", "↓"], repeats: true, run: move(0, 1) },
    { keys: ["K", "↑"], repeats: true, run: move(0, -1) },
    { keys: ["←"], run: move(-1, 0) },
    { keys: ["→"], run: move(1, 0) },
    { keys: ["X"], run: () => toggle(card.id) },
    selected.length > 0 && { keys: ["Esc"], run: clearSelection },
    {
      keys: ["Enter"],
      run: () => navigate(runRoute(card.run, card.step), { state: { back: pathname + search } }),
    },
    { title: "Make a code of the selected notes, or of this group", keys: ["+"], run: makeCode },
    { title: "Put the note in a code…", keys: ["L"], run: () => onSort({ cards: chosen }) },
    { title: "Change the note", keys: ["N"], run: () => change(card, author) },
    pile.is === "code" && {
      title: "Find the rest of this code",
      keys: ["F"],
      run: () => onFind(pile.code.name),
    },
    pile.is === "code"
      ? {
          title: "Take the note out of this code",
          keys: ["⌫"],
          run: () => edit(() => takeOut(chosen, pile.code.name)),
        }
      : { title: "Remove the note", keys: ["⌫"], run: () => removeNote(card) },
    ...codes.map(
      ({ key, name }) =>
        !!key && { keys: [key.toUpperCase()], run: () => edit(() => sortNotes(chosen, { to: name })) },
    ),
  ];
  useActions(
    isActive ? [...(here ? actionsAt(here) : []), { title: "Undo", keys: ["Z", "Mod Z"], run: undo }] : [],
  );
  return { cursor, selected, chosen, edit };
}
