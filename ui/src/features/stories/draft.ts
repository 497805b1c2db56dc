/** One story being edited: its history, and its way to the study. It outlives the editor, so leaving loses nothing. */

import { createStore } from "zustand";
import type { SavedStory } from "../../api/bindings";
import { type Change, type Deck, deckOf, goTo, storyOf } from "./deck";

/** Typing in one place is one change to undo, until it pauses for this long. */
const PAUSE_MILLISECONDS = 1500;

interface State {
  deck: Deck;
  past: Deck[];
  future: Deck[];
  isSaved: boolean;
  /** Why the last save failed. */
  refusal: unknown;
}

interface Study {
  save: (story: SavedStory) => Promise<SavedStory>;
  onRefusal: (error: unknown) => void;
}

const opened = (deck: Deck): State => ({ deck, past: [], future: [], isSaved: true, refusal: null });

export class Draft {
  readonly store;
  private typing: { place: string; time: number } | null = null;
  private saving: Promise<void> | null = null;
  private isAhead = false;

  constructor(
    private saved: SavedStory,
    private study: Study,
  ) {
    this.store = createStore(() => opened(deckOf(saved.story)));
  }

  get id(): string {
    return this.saved.id;
  }

  get deck(): Deck {
    return this.store.getState().deck;
  }

  show(place: number): void {
    this.store.setState({ deck: goTo(place)(this.deck) });
  }

  /** `typedIn` names the text that a keystroke changed. */
  edit(change: Change, typedIn?: string): void {
    const { deck, past } = this.store.getState();
    const next = change(deck);
    if (next === deck) return;
    const time = Date.now();
    const goesOn =
      this.typing && this.typing.place === typedIn && time - this.typing.time < PAUSE_MILLISECONDS;
    this.commit({ deck: next, past: goesOn ? past : [...past, deck], future: [] });
    if (typedIn) this.typing = { place: typedIn, time };
  }

  undo(): void {
    const { deck, past, future } = this.store.getState();
    const last = past.at(-1);
    if (last) this.commit({ deck: last, past: past.slice(0, -1), future: [deck, ...future] });
  }

  redo(): void {
    const { deck, past, future } = this.store.getState();
    const [next, ...rest] = future;
    if (next) this.commit({ deck: next, past: [...past, deck], future: rest });
  }

  /** Takes what was saved elsewhere, but never over changes that are not saved yet. */
  hear(stored: SavedStory): void {
    if (stored.revision > this.saved.revision && this.store.getState().isSaved) this.reset(stored);
  }

  reset(stored: SavedStory): void {
    this.saved = stored;
    this.isAhead = false;
    this.store.setState(opened(goTo(this.deck.at)(deckOf(stored.story))));
  }

  /** True once the study holds every change. */
  async save(): Promise<boolean> {
    if (this.isAhead) this.saving ??= this.catchUp();
    await this.saving;
    return !this.isAhead;
  }

  private commit(state: Pick<State, "deck" | "past" | "future">): void {
    this.typing = null;
    this.isAhead = true;
    this.store.setState({ ...state, isSaved: false });
    // No delay, as the window may close at any moment.
    void this.save();
  }

  /** One save at a time; what is typed meanwhile goes with the next. */
  private async catchUp(): Promise<void> {
    try {
      while (this.isAhead) {
        this.isAhead = false;
        this.saved = await this.study.save({ ...this.saved, story: storyOf(this.deck) });
      }
      this.store.setState({ isSaved: true, refusal: null });
    } catch (refusal) {
      this.isAhead = true;
      if (!this.store.getState().refusal) this.study.onRefusal(refusal);
      this.store.setState({ refusal });
    } finally {
      this.saving = null;
    }
  }
}
