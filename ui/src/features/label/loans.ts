/** Which codes the panel shows, and the keys that it lends to those that have none. */

import type { CodeChoice, CodeChoices } from "../../api/bindings";

export interface KeyedCode extends CodeChoice {
  /** Its key is lent, and becomes its own when it is first applied. */
  isLent: boolean;
}

/** The code that each key was last shown for. */
export type Meanings = Map<string, string>;

export const isUsed = ({ usage }: CodeChoice): boolean => usage === "own" || usage === "used";

const isShown = (code: CodeChoice): boolean => isUsed(code) || code.usage === "flagged" || code.key !== null;

/**
 * A key that has stood for one code is never lent to another, so no import, label or retired code changes what it
 * means. A code that is only flagged borrows a number or nothing. This adds to `meanings`.
 */
export function withLentKeys({ codes, keys }: CodeChoices, meanings: Meanings): KeyedCode[] {
  for (const { key, name } of codes) if (key !== null) meanings.set(key, name);
  const lend = (code: CodeChoice): string | undefined => {
    if (code.key !== null || code.usage === "dropped") return undefined;
    const isFree = (key: string): boolean =>
      !meanings.has(key) && (isUsed(code) || (code.usage === "flagged" && /\d/.test(key)));
    return keys.find((key) => meanings.get(key) === code.name) ?? keys.find(isFree);
  };
  return codes.map((code) => {
    const lent = lend(code);
    if (lent) meanings.set(lent, code.name);
    return { ...code, key: lent ?? code.key, isLent: lent !== undefined };
  });
}

/** The codes that the panel shows under each heading, in the order of their keys. */
export function sectionsOf(codes: KeyedCode[], keys: string[]): { used: KeyedCode[]; flagged: KeyedCode[] } {
  const place = ({ key }: KeyedCode): number => (key === null ? keys.length : keys.indexOf(key));
  const shown = codes.filter(isShown).sort((a, b) => place(a) - place(b));
  const of = (usage: string): KeyedCode[] => shown.filter((code) => code.usage === usage);
  return { used: [...of("own"), ...of("used")], flagged: shown.filter((code) => !isUsed(code)) };
}
