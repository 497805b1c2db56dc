import { type RefObject, useRef } from "react";
import { useActions } from "../../kit/actions";

/** The arrow keys move the focus to the nearest cell of a table that has a link. */
export function useCellKeys(): RefObject<HTMLTableElement | null> {
  const table = useRef<HTMLTableElement>(null);
  const placeOf = (link: Element): [row: number, column: number] => [
    link.closest("tr")?.rowIndex ?? 0,
    link.closest("td")?.cellIndex ?? 0,
  ];
  const move = (down: number, right: number) => (): void => {
    const links = [...(table.current?.querySelectorAll<HTMLElement>("td a") ?? [])];
    const current = links.find((link) => link === document.activeElement);
    if (!current) return links[0]?.focus();
    const [row, column] = placeOf(current);
    const ways = links.map((link) => {
      const [toRow, toColumn] = placeOf(link);
      const [rows, columns] = [toRow - row, toColumn - column];
      return { link, ahead: rows * down + columns * right, aside: Math.abs(rows * right + columns * down) };
    });
    const [nearest] = ways
      .filter(({ ahead }) => ahead > 0)
      .sort((a, b) => a.aside - b.aside || a.ahead - b.ahead);
    nearest?.link.focus();
  };
  useActions([
    { keys: ["J", "↓"], repeats: true, run: move(1, 0) },
    { keys: ["K", "↑"], repeats: true, run: move(-1, 0) },
    { keys: ["→"], repeats: true, run: move(0, 1) },
    { keys: ["←"], repeats: true, run: move(0, -1) },
  ]);
  return table;
}
