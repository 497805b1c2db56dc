import { useMemo, useState } from "react";
import type { Span } from "../../api/bindings";
import { hasKeptScroll, useKept } from "./place";
import { find, type RunTexts } from "./texts";

export interface Find {
  words: string;
  matches: Span[];
  index: number;
  focus: Span | null;
  setWords: (words: string) => void;
  step: (by: number) => void;
}

/** `linked` are the words that the list of runs was searched for. */
export function useFind(texts: RunTexts, linked: string): Find {
  const [{ words, index }, set] = useKept("find", { words: linked, index: 0 });
  const matches = useMemo(() => find(texts, words), [texts, words]);
  // A reader who comes back returns to where they had scrolled, and not to the match.
  const [focus, setFocus] = useState(hasKeptScroll() ? null : (matches[index] ?? null));
  const show = (words: string, index: number, match: Span | undefined): void => {
    set({ words, index });
    setFocus(match ? { ...match } : null);
  };
  return {
    words,
    matches,
    index,
    focus,
    setWords: (words) => show(words, 0, find(texts, words)[0]),
    step: (by) => {
      const next = (index + by + matches.length) % Math.max(matches.length, 1);
      show(words, next, matches[next]);
    },
  };
}
