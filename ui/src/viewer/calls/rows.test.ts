import { expect, test } from "vitest";
import { linesOf } from "./rows";

const numbers = Array.from({ length: 2000 }, (_, index) => index);

test("rows that stand out or are wanted are shown, and every other is in a fold", () => {
  const lines = linesOf(
    numbers,
    (it) => it === 12 || it >= 1000,
    (it) => it === 150,
  );
  expect(lines.flatMap((line) => ("call" in line ? line.call : line.folded))).toEqual(numbers);
  const folds = lines.flatMap((line) => ("folded" in line ? [[line.folded[0], line.folded.at(-1)]] : []));
  expect(folds).toEqual([
    [13, 149],
    [151, 999],
    [1009, 1999],
  ]);
});
