import { expect, test } from "vitest";
import type { Board, Code } from "../../api/bindings";
import { columnsOf, nearest } from "./columns";

const note = (id: string, ...codes: string[]) => ({
  id,
  codes: codes.map((code) => ({ code, label: id + code })),
});
const codes = ["x", "y", "unused"].map((name) => ({ name })) as Code[];
const board = { notes: [note("a"), note("b", "x", "y"), note("c", "x")], groups: [] } as unknown as Board;

test("a note stands under each code that it feeds, the newest first", () => {
  const ids = columnsOf(board, codes, []).map((piles) => piles.map(({ cards }) => cards.map(({ id }) => id)));
  expect(ids).toEqual([[["a"]], [], [["c", "b"], ["b"]]]);
});

test("the cursor passes over an empty column, and stays on the board", () => {
  const columns = columnsOf(board, codes, []);
  expect(nearest(columns, { column: 1, row: 9 }, 1)).toEqual({ column: 2, row: 2 });
  expect(nearest(columns, { column: 1, row: 2 }, -1)).toEqual({ column: 0, row: 0 });
  expect(nearest(columns, { column: 3, row: 0 }, 1)).toEqual({ column: 2, row: 0 });
  expect(nearest([[], [], []], { column: 0, row: 0 })).toEqual(null);
});
