import {
  DndContext,
  type DragEndEvent,
  DragOverlay,
  PointerSensor,
  pointerWithin,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { useSearchParams } from "react-router";
import type { Board, NoteCard } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { KeyHints } from "../../kit/KeyHints";
import { counted } from "../../viewer/format";
import { FindTheRest } from "../similar/FindTheRest";
import { Card } from "./Card";
import { columnsOf, type Pile } from "./columns";
import { NEW_CODE, NewCodePlace, PileView } from "./PileView";
import { SortDialog, type Sorting } from "./SortDialog";
import { sortNotes, takeOut } from "./sorting";
import { clearSelection, sortingOf, toggle, useBoardKeys, usePlace } from "./useBoardKeys";

const COLUMN_NAMES = ["Not sorted", "Suggested groups", "Codes"];

const HINTS = {
  Space: "select",
  "+": "make a code",
  "1–9": "put in that code",
  L: "choose a code",
  "⌫": "take out",
  F: "find the rest",
  N: "change",
  Enter: "open the run",
  Z: "undo",
};
const HINTS_WHILE_FINDING = { "←": "back to the notes", Esc: "stop finding" };

interface Dragged {
  card: NoteCard;
  pile: Pile;
}

export function BoardColumns({ board }: { board: Board }): ReactNode {
  const [parameters, setParameters] = useSearchParams();
  const codes = useQuery(read("codebook")).data;
  const sought = codes?.find(({ name }) => name === parameters.get("find"))?.name;
  const [unfolded, setUnfolded] = useState<string[]>([]);
  const [sorting, setSorting] = useState<Sorting | null>(null);
  const [dragged, setDragged] = useState<NoteCard[]>([]);
  const [isFinding, setFinding] = useState(false);
  const columns = useMemo(() => columnsOf(board, codes ?? [], unfolded), [board, codes, unfolded]);
  const element = useRef<HTMLDivElement>(null);
  const find = (code: string | null): void => {
    const others = [...parameters].filter(([name]) => name !== "find");
    setParameters(code ? [...others, ["find", code]] : others, { replace: true });
    element.current?.querySelector<HTMLElement>(".board-find [tabindex]")?.focus();
  };
  const isActive = !(sought && isFinding);
  const { cursor, selected, chosen, edit } = useBoardKeys({
    notes: board.notes,
    columns,
    codes: codes ?? [],
    isActive,
    onSort: setSorting,
    onFind: find,
  });
  const focusCard = (): void =>
    element.current?.querySelector<HTMLElement>(".note-card[aria-current=true]")?.focus();
  useActions([
    !!sought && selected.length === 0 && { keys: ["Esc"], run: () => find(null) },
    !isActive && { keys: ["←"], run: focusCard },
  ]);
  // The focus follows the cursor, and does not stay behind on a card that has gone elsewhere.
  useEffect(() => {
    if (document.activeElement?.matches("body, .note-card")) focusCard();
  }, [cursor?.column, cursor?.row, columns, sought, sorting]);

  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 5 } }));
  const drop = ({ active, over, activatorEvent }: DragEndEvent): void => {
    setDragged([]);
    const { pile } = active.data.current as Dragged;
    const target = over?.data.current?.pile as Pile | undefined;
    const from = pile.is === "code" ? pile.code.name : null;
    const copies =
      activatorEvent instanceof PointerEvent && (activatorEvent.altKey || activatorEvent.ctrlKey);
    if (over?.id === NEW_CODE) setSorting({ cards: dragged });
    else if (target?.is === "loose" && from) edit(() => takeOut(dragged, from));
    else if (target?.is === "code" && target.key !== pile.key)
      edit(() => sortNotes(dragged, { to: target.code.name, from: copies ? null : from }));
  };
  const varies = {
    author: board.authors.length > 1,
    condition: board.notes.some(({ condition }) => condition !== board.notes[0]?.condition),
  };
  const pileView = (pile: Pile, column: number, firstRow: number): ReactNode => (
    <PileView
      key={pile.key}
      pile={pile}
      isSought={pile.is === "code" && pile.code.name === sought}
      onAct={() =>
        pile.is === "group"
          ? setSorting(sortingOf(pile, board.notes))
          : pile.is === "code" && find(pile.code.name)
      }
      onUnfold={() => setUnfolded([...unfolded, pile.key])}
    >
      {pile.cards.map((card, index) => (
        <Card
          key={card.id}
          card={card}
          pile={pile}
          isCurrent={cursor?.column === column && cursor.row === firstRow + index}
          isSelected={selected.includes(card)}
          varies={varies}
          onFocus={() => {
            setFinding(false);
            usePlace.setState({ cursor: { column, row: firstRow + index } });
          }}
          onToggle={() => toggle(card.id)}
        />
      ))}
    </PileView>
  );
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={pointerWithin}
      onDragStart={({ active }) => {
        const { card } = active.data.current as Dragged;
        setDragged(selected.includes(card) ? selected : [card]);
      }}
      onDragEnd={drop}
      onDragCancel={() => setDragged([])}
    >
      <div ref={element} className="board">
        {columns.map((piles, column) => (
          <div
            key={column}
            className="board-column"
            role="group"
            aria-label={COLUMN_NAMES[column]}
            hidden={piles.length === 0 && column === 1}
          >
            {column === 2 && (
              <NewCodePlace
                count={selected.length}
                onClick={() => chosen.length > 0 && setSorting({ cards: chosen })}
              />
            )}
            {piles.map((pile, at) =>
              pileView(pile, column, piles.slice(0, at).flatMap(({ cards }) => cards).length),
            )}
          </div>
        ))}
        {sought && (
          <div className="board-column board-find" onFocus={() => setFinding(true)}>
            <FindTheRest key={sought} code={sought} query={parameters.get("q") ?? ""} />
          </div>
        )}
      </div>
      <KeyHints hints={isActive ? HINTS : HINTS_WHILE_FINDING} />
      <DragOverlay dropAnimation={null}>
        {dragged[0] && (
          <div className="note-card lifted">
            {dragged.length > 1 ? counted(dragged.length, "note") : dragged[0].text}
          </div>
        )}
      </DragOverlay>
      {sorting && (
        <SortDialog
          sorting={sorting}
          codes={codes ?? []}
          onSorted={clearSelection}
          onClose={() => setSorting(null)}
        />
      )}
    </DndContext>
  );
}
