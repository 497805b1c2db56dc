import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { useNavigate } from "react-router";
import { useStore } from "zustand";
import { useActions } from "../../../kit/actions";
import { Notice } from "../../../kit/Notice";
import { AddSlide } from "../adding/AddSlide";
import type { Draft } from "../draft";
import { storiesRoute } from "../routes";
import { EditorHead } from "./EditorHead";
import { Stage } from "./Stage";
import { Strip } from "./Strip";

export function Editor({ draft }: { draft: Draft }): ReactNode {
  const navigate = useNavigate();
  const deck = useStore(draft.store, (state) => state.deck);
  const strip = useRef<HTMLOListElement>(null);
  const card = deck.cards[deck.at];
  useEffect(() => void strip.current?.focus(), []);
  const moveBy = (slides: number) => (): void => {
    strip.current?.focus();
    draft.show(deck.at + slides);
  };
  useActions([
    { keys: ["J", "↓", "PageDown"], repeats: true, run: moveBy(1) },
    { keys: ["K", "↑", "PageUp"], repeats: true, run: moveBy(-1) },
    { keys: ["Home"], run: moveBy(-Infinity) },
    { keys: ["End"], run: moveBy(Infinity) },
    { keys: ["Esc"], run: () => navigate(storiesRoute) },
  ]);
  const leaveText = (event: KeyboardEvent): void => {
    const { key, target, currentTarget } = event;
    if (key !== "Escape" || !(target instanceof Element) || !currentTarget.contains(target)) return;
    if (!target.closest("input, textarea")) return;
    event.preventDefault();
    getSelection()?.removeAllRanges();
    strip.current?.focus();
  };
  return (
    <div className="screen" onKeyDownCapture={leaveText}>
      <EditorHead draft={draft} />
      <div className="story-panes">
        <div className="story-side">
          <Strip ref={strip} draft={draft} deck={deck} />
          <AddSlide draft={draft} onDone={() => strip.current?.focus()} />
        </div>
        {card ? (
          <Stage key={card.key} draft={draft} deck={deck} card={card} />
        ) : (
          <Notice title="This story has no slides">
            <p>
              Press <kbd>A</kbd> to add one, or <kbd>Z</kbd> to bring back one that you deleted.
            </p>
          </Notice>
        )}
      </div>
    </div>
  );
}
