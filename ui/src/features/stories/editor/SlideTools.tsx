import { ArrowDown, ArrowUp, Copy, Eye, EyeOff, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useActions } from "../../../kit/actions";
import { amend, type Card, type Change, type Deck, insert, moveTo, remove } from "../deck";
import type { Draft } from "../draft";

export function SlideTools({ draft, deck, card }: { draft: Draft; deck: Deck; card: Card }): ReactNode {
  const { key, slide } = card;
  const by = (change: Change) => (): void => draft.edit(change);
  const tools = [
    {
      title: "Move the slide up",
      keys: ["Alt ↑", "Shift K"],
      icon: <ArrowUp />,
      run: by(moveTo(deck.at - 1)),
    },
    {
      title: "Move the slide down",
      keys: ["Alt ↓", "Shift J"],
      icon: <ArrowDown />,
      run: by(moveTo(deck.at + 1)),
    },
    {
      title: slide.hidden ? "Show the slide" : "Hide the slide",
      keys: ["H"],
      icon: slide.hidden ? <Eye /> : <EyeOff />,
      run: by(amend(key, { hidden: !slide.hidden })),
    },
    { title: "Duplicate the slide", keys: ["D"], icon: <Copy />, run: by(insert(slide)) },
    { title: "Delete the slide", keys: ["Delete", "Backspace"], icon: <Trash2 />, run: by(remove) },
  ];
  useActions(tools);
  return (
    <div className="row slide-tools">
      <span className="muted">
        Slide {deck.at + 1} of {deck.cards.length}
      </span>
      {slide.hidden && <span className="tag caution">Hidden from the audience</span>}
      <span className="push" />
      {tools.map(({ title, keys, icon, run }) => (
        <button key={keys[0]} className="icon-button" title={`${title} (${keys[0]})`} onClick={run}>
          {icon}
        </button>
      ))}
    </div>
  );
}
