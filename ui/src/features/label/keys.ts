/** The codes with the keys that apply them in this window. */

import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { create } from "zustand";
import { commands } from "../../api/bindings";
import { sync } from "../../api/events";
import { cache, read } from "../../api/queries";
import { type KeyedCode, type Meanings, sectionsOf, withLentKeys } from "./loans";

const useMeanings = create<{ meanings: Meanings }>(() => ({ meanings: new Map() }));

/** Lends the keys afresh, once the user has changed which codes the study has. */
export const forgetLoans = (): void => useMeanings.setState({ meanings: new Map() });

export interface KeyedCodes {
  all: KeyedCode[];
  used: KeyedCode[];
  flagged: KeyedCode[];
}

export function useKeyedCodes(): KeyedCodes {
  const { data: choices } = useQuery(read("codeChoices"));
  const { meanings } = useMeanings();
  return useMemo(() => {
    const all = choices ? withLentKeys(choices, meanings) : [];
    return { all, ...sectionsOf(all, choices?.keys ?? []) };
  }, [choices, meanings]);
}

/** Makes a lent key the code's own. */
export async function keepKey(name: string): Promise<void> {
  const { meanings } = useMeanings.getState();
  const code = withLentKeys(await cache.fetchQuery(read("codeChoices")), meanings).find(
    (it) => it.name === name,
  );
  if (!code?.isLent || code.key === null) return;
  await commands.keepKey(name, code.key);
  await sync();
}
