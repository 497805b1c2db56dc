import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useRef } from "react";
import { useNavigate } from "react-router";
import type { Slide } from "../../../api/bindings";
import { useActions } from "../../../kit/actions";
import { useSettled } from "../../../kit/useSettled";
import { SlideView } from "../../../viewer/slides/SlideView";
import { amend, type Card, type Deck } from "../deck";
import type { Draft } from "../draft";
import { MOST_HIDDEN_CHARACTERS } from "../hiding";
import { blankedQuery } from "../queries";
import { sourceRoute } from "../routes";
import { useSelected } from "../useSelected";
import { blanker } from "./blanks";
import { HiddenText } from "./HiddenText";
import { SlideTools } from "./SlideTools";

function selectedIn(frame: HTMLElement | null): string | undefined {
  const [field, selection] = [document.activeElement, getSelection()];
  const [node, selected] =
    field instanceof HTMLTextAreaElement
      ? [field, field.value.slice(field.selectionStart, field.selectionEnd)]
      : [selection?.anchorNode ?? null, selection?.toString()];
  const text = selected?.trim();
  return frame?.contains(node) && text && text.length <= MOST_HIDDEN_CHARACTERS ? text : undefined;
}

function writeIn(field: Element | null | undefined): void {
  if (!(field instanceof HTMLTextAreaElement)) return;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

/** The slide on show, with its notes. */
export function Stage({ draft, deck, card }: { draft: Draft; deck: Deck; card: Card }): ReactNode {
  const navigate = useNavigate();
  const frame = useRef<HTMLDivElement>(null);
  const notes = useRef<HTMLTextAreaElement>(null);
  const { key, slide } = card;
  const { data } = useQuery(blankedQuery(useSettled(slide), deck.hiding, deck.secrets));
  const selected = useSelected(() => selectedIn(frame.current));
  const editHeading = (): void => writeIn(frame.current?.querySelector("h1 textarea"));
  useActions([
    { title: "Edit the heading", keys: ["Enter"], run: editHeading },
    { title: "Write speaker notes", keys: ["N"], run: () => writeIn(notes.current) },
  ]);
  const onChange = (changed: Slide): void => draft.edit(amend(key, changed), `slide ${key}`);
  return (
    <div className="story-stage">
      <div className="story-canvas">
        <SlideTools draft={draft} deck={deck} card={card} />
        <div ref={frame} className="story-frame">
          <SlideView
            slide={slide}
            editing={{ onChange, asShown: blanker(data?.original, data?.shown) }}
            onOpenSource={(source) => void navigate(sourceRoute(source))}
          />
        </div>
      </div>
      <div className="story-asides">
        <label className="speaker-notes">
          <h2>
            Speaker notes <small>never exported</small>
          </h2>
          <textarea
            ref={notes}
            className="input"
            placeholder="What to say on this slide"
            value={slide.notes}
            onChange={({ target }) => draft.edit(amend(key, { notes: target.value }), `notes ${key}`)}
          />
        </label>
        <HiddenText draft={draft} hiding={deck.hiding} selected={selected} />
      </div>
    </div>
  );
}
