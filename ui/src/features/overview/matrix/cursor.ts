/** A cell of the matrix. `group` counts the groups that are shown. */
export interface Cursor {
  group: number;
  row: number;
  column: number;
}

export interface Extent {
  rows: number;
  columns: number;
}

const clamp = (index: number, count: number): number => Math.max(0, Math.min(index, count - 1));

/** The cell that many rows and columns on. A step past a group's first or last row enters its neighbour. */
export function moved(from: Cursor, extents: Extent[], rows = 0, columns = 0): Cursor {
  let group = clamp(from.group, extents.length);
  let row = from.row + rows;
  if (rows > 0 && row >= (extents[group]?.rows ?? 0) && group < extents.length - 1) {
    [group, row] = [group + 1, 0];
  } else if (row < 0 && group > 0) {
    [group, row] = [group - 1, Infinity];
  }
  const extent = extents[group] ?? { rows: 1, columns: 1 };
  return { group, row: clamp(row, extent.rows), column: clamp(from.column + columns, extent.columns) };
}
