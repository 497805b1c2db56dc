import clsx from "clsx";
import { memo, type ReactNode, useCallback, useId, useLayoutEffect, useRef, useState } from "react";
import { Link } from "react-router";
import { messageOf } from "../../../api/errors";
import { refetchFailed } from "../../../api/queries";
import { counted, whole } from "../../../viewer/format";
import { runsRoute } from "../../routes";
import { MeanScore } from "../../scores/MeanScore";
import { ConditionDot } from "../ConditionDot";
import type { MatrixOutline, Scope } from "../queries";
import type { Cursor } from "./cursor";
import { geometryOf, SCORE_PIXELS } from "./geometry";
import { GridCell } from "./GridCell";
import type { Place } from "./place";
import { useColumns } from "./useColumns";

const SPARE_COLUMNS = 8;

/** So that a label wraps between its settings, and "10 steps" stays whole. */
const breakingAtDots = (label: string): string => label.replaceAll(" ", "\u00a0").replaceAll("·\u00a0", "· ");

interface Props {
  scope: Scope;
  group: MatrixOutline["groups"][number];
  position: number;
  width: number;
  place: Place;
  /** Null while it is in another group. */
  cursor: Cursor | null;
  /** The keys moved the cursor, so its cell says what it is. */
  isAnnounced: boolean;
  onOpen: (cursor: Cursor) => void;
}

/** Conditions down and samples across. All columns have one width, so those in view follow from the scroll. */
export const Group = memo(function Group(props: Props): ReactNode {
  const { scope, group, position, width, place, cursor, isAnnounced, onOpen } = props;
  const { number, conditions, firstPage } = group;
  const { total } = firstPage;
  const { label, wraps, pitch, room, idStride } = geometryOf(group, firstPage, width);
  const id = useId();
  const grid = useRef<HTMLDivElement>(null);
  const centred = Math.max((firstPage.first_highlighted ?? 0) * pitch - room / 2, 0);
  const [opening] = useState(place.lefts.get(number) ?? centred);
  const [left, setLeft] = useState(opening);
  useLayoutEffect(() => void grid.current?.scrollTo({ left: opening }), [opening]);

  const cursorColumn = isAnnounced ? cursor?.column : undefined;
  useLayoutEffect(() => {
    if (cursorColumn === undefined || !grid.current) return;
    const [least, most] = [(cursorColumn + 1) * pitch - room, cursorColumn * pitch];
    grid.current.scrollLeft = Math.min(Math.max(grid.current.scrollLeft, least), most);
    setLeft(grid.current.scrollLeft);
  }, [cursorColumn, pitch, room]);

  const shownLeft = Math.max(Math.min(left, total * pitch - room), 0);
  const first = Math.max(Math.floor(shownLeft / pitch) - SPARE_COLUMNS, 0);
  const last = Math.min(Math.ceil((shownLeft + room) / pitch) + SPARE_COLUMNS, total - 1);
  const { columns, error } = useColumns(scope, number, first, last);

  const open = useCallback(
    (row: number, column: number) => onOpen({ group: position, row, column }),
    [onOpen, position],
  );

  const scrolls = total * pitch > room;
  const assumed = conditions.reduce((sum, condition) => sum + condition.runs_assumed, 0);
  const samples = counted(group.samples, "sample");
  return (
    <section className="matrix-group">
      <div className="row">
        <h3 className="clip">{group.title}</h3>
        <span className="small muted matrix-count">
          {total < group.samples ? `${whole(total)} of ${samples}` : samples}
          {scrolls && ", scroll for more"}
        </span>
      </div>
      <div
        ref={grid}
        className={clsx("matrix-grid", scrolls && "scrolls", wraps && "wraps")}
        style={{
          "--label-width": `${label}px`,
          "--cells-width": `${Math.max(total * pitch, room)}px`,
          "--score-width": `${SCORE_PIXELS}px`,
          "--pitch": `${pitch}px`,
        }}
        role="grid"
        aria-label={`Samples by conditions: ${group.title}`}
        aria-colcount={total + 2}
        aria-activedescendant={cursor ? `${id}-${cursor.row}-${cursor.column}` : undefined}
        tabIndex={0}
        data-position={position}
        onScroll={({ currentTarget: { scrollLeft } }) => {
          place.lefts.set(number, scrollLeft);
          setLeft(scrollLeft);
        }}
      >
        <div className="matrix-row matrix-ids" role="row">
          <div className="matrix-label" role="columnheader">
            Sample
          </div>
          <div className="matrix-cells">
            {columns.map(
              ({ index, column }) =>
                index % idStride === 0 && (
                  <span
                    key={index}
                    className={idStride > 1 ? "clip ticked" : "clip"}
                    style={{
                      left: index * pitch,
                      width: Math.min(idStride * pitch, Math.max(total * pitch, room) - index * pitch),
                    }}
                    title={column?.sample ?? undefined}
                    role="columnheader"
                    aria-colindex={index + 2}
                  >
                    {column?.sample}
                  </span>
                ),
            )}
          </div>
          <div className="matrix-score" role="columnheader">
            Score
          </div>
        </div>
        {conditions.map((condition, row) => (
          <div
            key={condition.id}
            className="matrix-row"
            role="row"
            data-cursor={cursor?.row === row || undefined}
          >
            <div className="matrix-label" role="rowheader">
              <ConditionDot colour={condition.colour} />
              <Link
                className="clip"
                title={`${condition.title}: ${counted(condition.totals.runs, "run")}`}
                to={runsRoute(condition.query)}
              >
                {condition.is_named ? condition.label : breakingAtDots(condition.label)}
              </Link>
              {condition.runs_assumed > 0 && (
                <span className="muted" title={`${counted(condition.runs_assumed, "run")} assumed`}>
                  *
                </span>
              )}
            </div>
            <div className="matrix-cells">
              {columns.map(({ index, column }) => {
                const cellLeft = index * pitch;
                if (!column)
                  return <span key={index} className="matrix-cell pending" style={{ left: cellLeft }} />;
                const isCursor = cursor?.row === row && cursor.column === index;
                return (
                  <GridCell
                    key={index}
                    id={`${id}-${row}-${index}`}
                    row={row}
                    column={index}
                    sample={column.sample}
                    condition={condition}
                    cell={column.cells[row] ?? null}
                    isCursor={isCursor}
                    isAnnounced={isCursor && isAnnounced}
                    left={cellLeft}
                    onOpen={open}
                  />
                );
              })}
            </div>
            <div className="matrix-score" role="gridcell">
              <MeanScore totals={condition.totals} />
            </div>
          </div>
        ))}
      </div>
      {assumed > 0 && (
        <p className="small muted">
          * {counted(assumed, "run")} without all of these settings {assumed === 1 ? "is" : "are"} assumed to
          share those of the rest of the results file.
        </p>
      )}
      {error && (
        <p className="callout small" role="alert">
          {messageOf(error)}
          <button className="link" onClick={refetchFailed}>
            Try again
          </button>
        </p>
      )}
    </section>
  );
});
