/** Whether any command has met a lost or damaged database. */

import { create } from "zustand";

export const useDamage = create(() => ({ isMet: false }));

/** Brings up the recovery screen if `error` is about damage, and says whether it is. */
export function noteDamage(error: unknown): boolean {
  const isDamage = typeof error === "object" && error !== null && "code" in error && error.code === "damaged";
  if (isDamage) useDamage.setState({ isMet: true });
  return isDamage;
}
