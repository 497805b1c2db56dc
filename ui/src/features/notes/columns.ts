/** Where each note stands on the board. */

import type { Board, Code, NoteCard, NoteGroup } from "../../api/bindings";

export type Pile = { key: string; cards: NoteCard[]; folded: number } & (
  { is: "loose" } | { is: "group"; group: NoteGroup } | { is: "code"; code: Code }
);

/** Notes that are in nothing, suggested groups, and codes. */
export type Columns = [Pile[], Pile[], Pile[]];

/** How many cards a pile shows until it is unfolded. */
const SHOWN = { loose: 100, group: 8, code: 6 };

export function columnsOf({ notes, groups }: Board, codes: Code[], unfolded: string[]): Columns {
  const byId = new Map(notes.map((note) => [note.id, note]));
  const grouped = new Set(groups.flatMap((group) => group.notes));
  const pile = <Kind extends Pile["is"]>(is: Kind, name: string, all: NoteCard[]) => {
    const key = `${is} ${name}`;
    const cards = unfolded.includes(key) ? all : all.slice(0, SHOWN[is]);
    return { is, key, cards, folded: all.length - cards.length };
  };
  const newestFirst = [...notes].reverse();
  const loose = newestFirst.filter(({ id, codes }) => codes.length === 0 && !grouped.has(id));
  const ofCode = (code: Code) => {
    const cards = newestFirst.filter((note) => note.codes.some((it) => it.code === code.name));
    return cards.length > 0 ? [{ ...pile("code", code.name, cards), code }] : [];
  };
  const ofGroup = (group: NoteGroup) => {
    const cards = group.notes.flatMap((id) => byId.get(id) ?? []);
    return { ...pile("group", `${group.title} ${group.notes[0]}`, cards), group };
  };
  const keyedFirst = [...codes].sort((a, b) => Number(!a.key) - Number(!b.key));
  return [[pile("loose", "", loose)], groups.map(ofGroup), keyedFirst.flatMap(ofCode)];
}

export interface Cursor {
  column: number;
  row: number;
}

export const rowsOf = (piles: Pile[] = []): { pile: Pile; card: NoteCard }[] =>
  piles.flatMap((pile) => pile.cards.map((card) => ({ pile, card })));

/** The card nearest to `wanted`. Past an empty column it looks on in `direction`, and then back. */
export function nearest(columns: Columns, wanted: Cursor, direction: 1 | -1 = 1): Cursor | null {
  const column = [0, 1, 2, -1, -2, -3]
    .map((distance) => wanted.column + distance * direction)
    .find((column) => rowsOf(columns[column]).length > 0);
  if (column === undefined) return null;
  return { column, row: Math.max(0, Math.min(wanted.row, rowsOf(columns[column]).length - 1)) };
}
