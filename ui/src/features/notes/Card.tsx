import { useDraggable } from "@dnd-kit/core";
import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { NoteCard } from "../../api/bindings";
import { joined, sampleName } from "../../viewer/format";
import { LabelTag } from "../../viewer/tags";
import { Segments } from "../../viewer/text/Segments";
import { runRoute } from "../routes";
import type { Pile } from "./columns";
import { ModelTag, placeName } from "./NoteList";

interface Props {
  card: NoteCard;
  pile: Pile;
  isCurrent: boolean;
  isSelected: boolean;
  /** What is the same on every card is left out. */
  varies: { author: boolean; condition: boolean };
  onFocus: () => void;
  onToggle: () => void;
}

export function Card({ card, pile, isCurrent, isSelected, varies, onFocus, onToggle }: Props): ReactNode {
  const { setNodeRef, listeners, isDragging } = useDraggable({
    id: `${pile.key} ${card.id}`,
    data: { card, pile },
  });
  const others = card.codes.filter(({ code }) => pile.is !== "code" || code !== pile.code.name);
  const details = joined(
    varies.condition && card.condition,
    varies.author && !card.is_by_model && card.author,
  );
  return (
    <li
      ref={setNodeRef}
      className={clsx("note-card", isSelected && "selected", isDragging && "dragged")}
      aria-current={isCurrent}
      tabIndex={isCurrent ? 0 : -1}
      {...listeners}
      onFocus={onFocus}
      onKeyDown={(event) => {
        if (event.key !== " " || event.target !== event.currentTarget) return;
        event.preventDefault();
        onToggle();
      }}
    >
      <p className="text" title={card.quote ? `“${card.quote}”` : undefined}>
        {card.marked.length > 0 ? <Segments segments={card.marked} /> : card.text}
      </p>
      <label className="choice">
        <input type="checkbox" aria-label="Select" tabIndex={-1} checked={isSelected} onChange={onToggle} />
      </label>
      <div className="about small muted">
        <Link tabIndex={-1} draggable={false} title="Open the run" to={runRoute(card.run, card.step)}>
          <span className="clip">{sampleName({ id: card.run, sample: card.sample })}</span>
          <span>{` · ${placeName(card)}`}</span>
        </Link>
        {details && (
          <span className="clip" title={details}>
            {details}
          </span>
        )}
        {card.is_by_model && <ModelTag model={card.author} />}
        {others.map(({ code }) => (
          <LabelTag key={code} code={code} hasTitle />
        ))}
      </div>
    </li>
  );
}
