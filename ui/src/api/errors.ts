/** What a failed command means for the page. */

import { toast } from "sonner";
import { create } from "zustand";

/** Whether any command has met a lost or damaged database. */
export const useDamage = create(() => ({ isMet: false }));

export const hasCode = (error: unknown, code: string): boolean =>
  typeof error === "object" && error !== null && "code" in error && error.code === code;

export const messageOf = (error: unknown): string =>
  typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);

/** Brings up the recovery screen if `error` is about damage, and says whether it is. */
export function noteDamage(error: unknown): boolean {
  const isDamage = hasCode(error, "damaged");
  if (isDamage) useDamage.setState({ isMet: true });
  return isDamage;
}

export function report(error: unknown): void {
  if (!noteDamage(error)) toast.error(messageOf(error), { duration: 12_000 });
}
