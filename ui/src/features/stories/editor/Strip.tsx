import { closestCenter, DndContext, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import { SortableContext, useSortable, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { EyeOff } from "lucide-react";
import { type ReactNode, type RefObject, useEffect } from "react";
import type { Hiding, Secret } from "../../../api/bindings";
import { useSettled } from "../../../kit/useSettled";
import { type Card, type Deck, moveTo } from "../deck";
import type { Draft } from "../draft";
import { blankedQuery } from "../queries";
import { Thumbnail } from "../Thumbnail";

/** A shorter drag is a click. */
const DRAG = { activationConstraint: { distance: 5 } };

interface Props {
  draft: Draft;
  deck: Deck;
  ref: RefObject<HTMLOListElement | null>;
}

/** The slides as an audience sees them, in an order that dragging changes. */
export function Strip({ draft, deck: { cards, at, hiding, secrets }, ref }: Props): ReactNode {
  const sensors = useSensors(useSensor(PointerSensor, DRAG));
  const keys = cards.map(({ key }) => key);
  useEffect(() => void ref.current?.children[at]?.scrollIntoView({ block: "nearest" }), [ref, at]);
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={closestCenter}
      onDragEnd={({ over }) => over && draft.edit(moveTo(keys.indexOf(Number(over.id))))}
    >
      <SortableContext items={keys} strategy={verticalListSortingStrategy}>
        <ol
          ref={ref}
          className="story-strip"
          role="listbox"
          aria-label="Slides"
          aria-activedescendant={`card-${keys[at]}`}
          tabIndex={0}
        >
          {cards.map((card, place) => (
            <Item
              key={card.key}
              card={card}
              place={place}
              hiding={hiding}
              secrets={secrets}
              isCurrent={place === at}
              onPoint={() => draft.show(place)}
            />
          ))}
        </ol>
      </SortableContext>
    </DndContext>
  );
}

interface ItemProps {
  card: Card;
  place: number;
  hiding: Hiding;
  secrets: Secret[];
  isCurrent: boolean;
  onPoint: () => void;
}

function Item({ card: { key, slide }, place, hiding, secrets, isCurrent, onPoint }: ItemProps): ReactNode {
  const { setNodeRef, listeners, transform, transition, isDragging } = useSortable({ id: key });
  const { data } = useQuery(blankedQuery(useSettled(slide), hiding, secrets));
  return (
    <li
      ref={setNodeRef}
      id={`card-${key}`}
      role="option"
      aria-selected={isCurrent}
      aria-label={`Slide ${place + 1}${slide.hidden ? ", hidden" : ""}: ${slide.heading}`}
      className={clsx(slide.hidden && "is-hidden", isDragging && "is-dragged")}
      style={{ transform: transform ? `translateY(${transform.y}px)` : undefined, transition }}
      onPointerDownCapture={onPoint}
      {...listeners}
    >
      <span className="strip-number">
        {place + 1}
        {slide.hidden && <EyeOff />}
      </span>
      <Thumbnail slide={data?.shown} />
    </li>
  );
}
