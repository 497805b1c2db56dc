/** What several kinds of slide share. */

import clsx from "clsx";
import { ArrowUpRight, Check, Contrast, Minus, X } from "lucide-react";
import { type CSSProperties, type ReactNode, use } from "react";
import type { Attempt, Quote, Segment, Source, StoryVerdict } from "../../api/bindings";
import { conditionColour } from "../tags";
import { Segments } from "../text/Segments";
import { SlideContext } from "./context";
import { Words } from "./Words";

/** Up to so many characters, a quote is set as large as a heading allows. */
const BRIEF_QUOTE = 90;

export const coloured = (colour: number | null | undefined): CSSProperties =>
  typeof colour === "number" ? { "--attempt": conditionColour(colour) } : {};

const VERDICTS = {
  right: { Icon: Check, text: "Right" },
  wrong: { Icon: X, text: "Wrong" },
  partly: { Icon: Contrast, text: "Partly right" },
  unscored: { Icon: Minus, text: "Not scored" },
};

export function SlideVerdict({ verdict }: { verdict: StoryVerdict }): ReactNode {
  const { Icon, text } = VERDICTS[verdict];
  return (
    <span className={`slide-verdict ${verdict}`}>
      <Icon />
      {text}
    </span>
  );
}

export function AttemptHead({ attempt, hasVerdict }: { attempt: Attempt; hasVerdict?: boolean }): ReactNode {
  return (
    <header className="slide-attempt">
      <Words as="h2" of={attempt} field="name" name="Name" />
      {hasVerdict && <SlideVerdict verdict={attempt.verdict} />}
    </header>
  );
}

/** It covers the card that holds it, unless the card's words are being edited. */
export function SourceButton({ source }: { source: Source | null }): ReactNode {
  const { onOpenSource } = use(SlideContext);
  if (!source || !onOpenSource) return null;
  const label = source.step ? `Open step ${source.step}` : "Open the run";
  return (
    <button className="slide-source" aria-label={label} title={label} onClick={() => onOpenSource(source)}>
      <ArrowUpRight />
    </button>
  );
}

export const isBrief = ({ segments }: Quote): boolean =>
  segments.reduce((length, { text }) => length + text.length, 0) <= BRIEF_QUOTE;

/** They would take the room that the words need. */
const withoutBlankLines = (segment: Segment): Segment => ({
  ...segment,
  text: segment.text.replace(/\n\s*\n/g, "\n"),
});

export function QuoteView({ quote, isLarge }: { quote: Quote; isLarge?: boolean }): ReactNode {
  const { asShown } = use(SlideContext);
  return (
    <figure className="slide-card slide-quote">
      <Words as="figcaption" className="slide-caption" of={quote} field="caption" name="Caption" />
      <blockquote className={clsx(quote.is_code && "is-code", isLarge && "is-large")}>
        <Segments segments={(asShown?.(quote.segments) ?? quote.segments).map(withoutBlankLines)} />
        <SourceButton source={quote.source} />
      </blockquote>
    </figure>
  );
}
