import clsx from "clsx";
import type { ReactNode } from "react";
import type { Slide, SlideBody, Source } from "../../api/bindings";
import { Course, Endings, Gallery, Quotes, Tally } from "./bodies";
import { SlideContext, type SlideActions } from "./context";
import { Drawings } from "./Drawings";
import { Helpers } from "./Helpers";
import { Reading } from "./Reading";
import { replaced } from "./replaced";
import { Replay, type ReplayMode } from "./Replay";
import { useFit } from "./useFit";
import { Words } from "./Words";

interface Props {
  slide: Slide;
  onOpenSource?: (source: Source) => void;
  /** `onChange` comes with every keystroke, and the new slide must come back at once. */
  editing?: { onChange: (slide: Slide) => void; asShown?: SlideActions["asShown"] };
  /** A replay plays. Otherwise it shows how it ends. */
  isPresented?: boolean;
}

/** It fills its parent, which must have a height of its own. */
export function SlideView({ slide, onOpenSource, editing, isPresented }: Props): ReactNode {
  const sheet = useFit(slide);
  const actions: SlideActions = {
    onOpenSource,
    asShown: editing?.asShown,
    onReplace: editing && ((part, next) => editing.onChange(replaced(slide, part, next))),
  };
  return (
    <SlideContext value={actions}>
      <article className={clsx("slide", editing && "is-edited")} data-kind={slide.body.kind}>
        <div ref={sheet} className="slide-sheet">
          <header className="slide-head">
            <Words className="slide-kicker" of={slide} field="kicker" name="Line above the heading" />
            <Words as="h1" of={slide} field="heading" name="Heading" />
            <Words className="slide-text" of={slide} field="text" name="Text" />
          </header>
          <div className="slide-body">
            <Body body={slide.body} replayMode={isPresented ? "playing" : editing ? "paused" : "still"} />
          </div>
          <Words className="slide-small-print" of={slide} field="small_print" name="Small print" />
        </div>
      </article>
    </SlideContext>
  );
}

function Body({ body, replayMode }: { body: SlideBody; replayMode: ReplayMode }): ReactNode {
  switch (body.kind) {
    case "words":
      return null;
    case "quotes":
      return <Quotes panels={body.panels} />;
    case "course":
      return <Course lanes={body.lanes} />;
    case "helpers":
      return <Helpers trees={body.trees} />;
    case "reading":
      return <Reading panels={body.panels} />;
    case "endings":
      return <Endings endings={body.endings} />;
    case "tally":
      return <Tally rows={body.rows} />;
    case "figure":
      return <Drawings drawings={body.drawings} />;
    case "gallery":
      return <Gallery cards={body.cards} />;
    case "replay":
      return <Replay tracks={body.tracks} mode={replayMode} />;
  }
}
