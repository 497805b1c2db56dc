import { createContext, useContext } from "react";
import type { Place, Span, TextSlice } from "../../api/bindings";
import type { Range } from "./paint";

/** What every passage of one run shares. The page that hosts the viewer supplies it. */
export interface Reading {
  loadText?: (place: Place, start: number, length: number) => Promise<TextSlice>;
  /** How much of a text `loadText` has, where that may be less than all. */
  heldLength?: (place: Place) => number | undefined;
  /** By `placeKey`. */
  marks: Map<string, Range[]>;
  /** The span to reveal and scroll to. Each new object is a new request. */
  focus: Span | null;
}

export const ReadingContext = createContext<Reading>({ marks: new Map(), focus: null });

/** The focus, if it lies in a place that `holds` accepts. */
export function useFocusIn(holds: (place: Place) => boolean): Span | null {
  const { focus } = useContext(ReadingContext);
  return focus && holds(focus.place) ? focus : null;
}
