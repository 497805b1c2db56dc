/** What can be done on the current screen. One list feeds the keys and the palette. */

import { useLayoutEffect, useRef } from "react";
import { keyOf } from "./keys";

export interface Action {
  /** Untitled actions, such as moving a cursor, stay out of the palette. */
  title?: string;
  keys?: string[];
  /** Holding the key repeats it. */
  repeats?: boolean;
  run: () => unknown;
}

type Offered = (Action | false | null | undefined)[];

const sources = new Set<{ current: Offered }>();

export const availableActions = (): Action[] =>
  [...sources].reverse().flatMap((source) => source.current.filter((action) => !!action));

export function useActions(actions: Offered): void {
  const source = useRef(actions);
  useLayoutEffect(() => {
    source.current = actions;
  });
  useLayoutEffect(() => {
    sources.add(source);
    return () => void sources.delete(source);
  }, []);
}

const WHILE_TYPING = [
  "Mod K",
  "Mod F",
  "Mod J",
  "Mod O",
  "Mod Shift O",
  "Mod 1",
  "Mod 2",
  "Mod 3",
  "Mod 4",
  "Mod 5",
  "Mod 6",
  "Mod Shift X",
];

export function runActionFor(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || document.querySelector("[role=dialog], [role=menu]"))
    return;
  const key = keyOf(event);
  const within = (selector: string): boolean =>
    event.target instanceof Element && !!event.target.closest(selector);
  if (within("input, textarea, select") && !WHILE_TYPING.includes(key)) return;
  if (key === "Enter" && within("button, a")) return;
  const action = availableActions().find(({ keys }) => keys?.includes(key));
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || action.repeats) action.run();
}
