/** The user's changes to what a story or a page leaves blank. */

import type { Hiding } from "../../api/bindings";

/** The study refuses a longer one. */
export const MOST_HIDDEN_CHARACTERS = 2000;
export const NO_HIDING: Hiding = { hidden_text: [], restored: [] };

export type HidingChange = (hiding: Hiding) => Hiding;

export const hideText =
  (typed: string): HidingChange =>
  (hiding) => {
    const text = typed.trim().replace(/\s+/g, " ");
    const isKnown = hiding.hidden_text.some((it) => it.toLowerCase() === text.toLowerCase());
    return !text || isKnown ? hiding : { ...hiding, hidden_text: [...hiding.hidden_text, text] };
  };

export const showText =
  (text: string): HidingChange =>
  (hiding) => ({ ...hiding, hidden_text: hiding.hidden_text.filter((it) => it !== text) });

export const setRestored =
  (id: string, isRestored: boolean): HidingChange =>
  (hiding) => ({
    ...hiding,
    restored: [...hiding.restored.filter((it) => it !== id), ...(isRestored ? [id] : [])],
  });
