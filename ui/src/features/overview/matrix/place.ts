/** Where each view of the matrix was left, so that going back finds it there. */

import type { Scope } from "../queries";
import type { Cursor } from "./cursor";

export interface Place {
  /** Null for a view that has not been seen. */
  top: number | null;
  /** How far each group is scrolled, by its number. */
  lefts: Map<number, number>;
  cursor: Cursor | null;
}

const places = new Map<string, Place>();

export const identityOf = ({ query, highlight, only }: Scope): string =>
  JSON.stringify([query, highlight, only]);

export function placeOf(scope: Scope): Place {
  const place = places.get(identityOf(scope)) ?? { top: null, lefts: new Map(), cursor: null };
  places.set(identityOf(scope), place);
  return place;
}

export const forgetPlace = (scope: Scope): void => void places.delete(identityOf(scope));
