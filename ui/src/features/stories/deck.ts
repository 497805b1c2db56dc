/** A story while it is edited, and the changes that can be made to it. */

import type { Hiding, Secret, Slide, Story } from "../../api/bindings";
import type { HidingChange } from "./hiding";

/** The key follows a slide through edits and moves. */
export interface Card {
  key: number;
  slide: Slide;
}

export interface Deck {
  title: string;
  cards: Card[];
  hiding: Hiding;
  /** The study keeps them up to date. */
  secrets: Secret[];
  /** The place of the slide on show. Undo restores it, so that what was undone is in sight. */
  at: number;
}

export type Change = (deck: Deck) => Deck;

let lastKey = 0;
const cardOf = (slide: Slide): Card => ({ key: ++lastKey, slide });

export const deckOf = ({ title, slides, hidden_text, restored = [], secrets = [] }: Story): Deck => ({
  title,
  cards: slides.map(cardOf),
  hiding: { hidden_text, restored },
  secrets,
  at: 0,
});

export const storyOf = ({ title, cards, hiding, secrets }: Deck): Story => ({
  title,
  slides: cards.map(({ slide }) => slide),
  ...hiding,
  secrets,
});

export const titleOf = ({ title }: { title: string }): string => title.trim() || "Untitled story";

export const wordsSlide = (): Slide => ({
  kicker: "",
  heading: "",
  text: "",
  body: { kind: "words" },
  small_print: "",
  notes: "",
  hidden: false,
});

const within = (cards: Card[], place: number): number => Math.max(0, Math.min(place, cards.length - 1));

export const goTo =
  (place: number): Change =>
  (deck) => ({ ...deck, at: within(deck.cards, place) });

/** After the slide on show. */
export const insert =
  (slide: Slide): Change =>
  (deck) =>
    goTo(deck.at + 1)({ ...deck, cards: deck.cards.toSpliced(deck.at + 1, 0, cardOf(slide)) });

export const remove: Change = (deck) => goTo(deck.at)({ ...deck, cards: deck.cards.toSpliced(deck.at, 1) });

export const moveTo =
  (place: number): Change =>
  (deck) => {
    const [card, at] = [deck.cards[deck.at], within(deck.cards, place)];
    if (!card || at === deck.at) return deck;
    return { ...deck, at, cards: deck.cards.toSpliced(deck.at, 1).toSpliced(at, 0, card) };
  };

export const amend =
  (key: number, fields: Partial<Slide>): Change =>
  (deck) => ({
    ...deck,
    cards: deck.cards.map((card) => (card.key === key ? { key, slide: { ...card.slide, ...fields } } : card)),
  });

export const changeHiding =
  (change: HidingChange): Change =>
  (deck) => {
    const hiding = change(deck.hiding);
    return hiding === deck.hiding ? deck : { ...deck, hiding };
  };
