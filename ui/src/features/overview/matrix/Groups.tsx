import clsx from "clsx";
import { type FocusEvent, type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { report } from "../../../api/errors";
import { useActions } from "../../../kit/actions";
import { columnAt, type MatrixOutline } from "../queries";
import { destinationOf } from "./cell";
import { type Cursor, moved } from "./cursor";
import { Group } from "./Group";
import type { Place } from "./place";

const PAGE_JUMP = 20;

interface Props {
  outline: MatrixOutline;
  width: number;
  place: Place;
  /** The cursor has entered the group of that number. */
  onEnter: (group: number) => void;
}

/** The groups, with one cursor that the keys move through all of them. */
export function Groups({ outline, width, place, onEnter }: Props): ReactNode {
  const { scope, groups, firstHighlighted } = outline;
  const navigate = useNavigate();
  const box = useRef<HTMLDivElement>(null);
  const extents = groups.map((it) => ({ rows: it.conditions.length, columns: it.firstPage.total }));
  const [wanted, setCursor] = useState(place.cursor ?? firstHighlighted);
  // The study can change under the cursor.
  const cursor = wanted && moved(wanted, extents);
  const [isAnnounced, setAnnounced] = useState(false);
  const [isReturn] = useState(place.top !== null);

  useEffect(() => {
    place.cursor = wanted;
    const grid = box.current?.querySelector("[data-cursor]")?.closest<HTMLElement>("[role=grid]");
    grid?.focus({ preventScroll: true });
  }, [wanted, place]);
  useEffect(() => {
    // The row is far wider than its grid, so only its label is brought into view.
    const label = box.current?.querySelector("[data-cursor] [role=rowheader]");
    if (isAnnounced) label?.scrollIntoView({ block: "nearest" });
  }, [wanted, isAnnounced]);
  useEffect(() => {
    if (isReturn) return;
    box.current?.querySelector("[data-cursor]")?.closest("section")?.scrollIntoView({ block: "nearest" });
  }, [isReturn]);
  const entered = cursor && groups[cursor.group]?.number;
  useEffect(() => {
    if (typeof entered === "number") onEnter(entered);
  }, [entered, onEnter]);

  const open = useCallback(
    (at: Cursor): void => {
      const group = groups[at.group];
      if (!group) return;
      setCursor((place.cursor = at));
      columnAt(scope, group.number, at.column)
        .then((column) => {
          const cell = column?.cells[at.row];
          return cell ? navigate(destinationOf(cell).route) : undefined;
        })
        .catch(report);
    },
    [groups, navigate, place, scope],
  );
  const move = (rows: number, columns: number) => (): void => {
    setCursor((from) => (from ? moved(from, extents, rows, columns) : { group: 0, row: 0, column: 0 }));
    setAnnounced(true);
  };
  useActions([
    { keys: ["J", "↓"], repeats: true, run: move(1, 0) },
    { keys: ["K", "↑"], repeats: true, run: move(-1, 0) },
    { keys: ["→"], repeats: true, run: move(0, 1) },
    { keys: ["←"], repeats: true, run: move(0, -1) },
    { keys: ["PageDown"], repeats: true, run: move(0, PAGE_JUMP) },
    { keys: ["PageUp"], repeats: true, run: move(0, -PAGE_JUMP) },
    { keys: ["Home"], run: move(0, -Infinity) },
    { keys: ["End"], run: move(0, Infinity) },
    cursor && { keys: ["Enter"], run: () => open(cursor) },
  ]);

  const followTab = ({ target }: FocusEvent<HTMLElement>): void => {
    const group = Number(target.dataset.position);
    if (Number.isNaN(group) || group === cursor?.group || target.matches(":hover")) return;
    setCursor({ group, row: 0, column: 0 });
    setAnnounced(true);
  };
  return (
    <div
      ref={box}
      className={clsx("matrix-groups", scope.highlight !== null && "has-highlight")}
      onFocus={followTab}
      onBlur={({ relatedTarget }) => relatedTarget?.role !== "grid" && setAnnounced(false)}
      onMouseMove={({ movementX, movementY }) => (movementX || movementY) && setAnnounced(false)}
    >
      {groups.map((group, position) => (
        <Group
          key={group.number}
          scope={scope}
          group={group}
          position={position}
          width={width}
          place={place}
          cursor={cursor?.group === position ? cursor : null}
          isAnnounced={isAnnounced && cursor?.group === position}
          onOpen={open}
        />
      ))}
    </div>
  );
}
