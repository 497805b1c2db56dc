import { createContext, type ReactNode, useContext } from "react";
import type { Span } from "../../api/bindings";
import { callOf } from "../paths";
import { FlagTag, LabelTag } from "../tags";

/** What the sub-calls of one run share. The page that hosts the viewer supplies it. */
interface Calls {
  /** Makes a call the current one, where it stands. */
  pick: (path: string) => void;
  /** Codes, by the path of the call. */
  labels: Map<string, Set<string>>;
  flags: Map<string, Set<string>>;
}

export const NO_CODES = { labels: new Map(), flags: new Map() };

export const CallsContext = createContext<Calls>({ pick: () => undefined, ...NO_CODES });

/** Of labels or flags, those that are on a call or quote from one. */
export function codesByCall(
  said: { code: string; step: string | null; span: Span | null }[],
): Calls["labels"] {
  const codes = new Map<string, Set<string>>();
  for (const { code, step, span } of said) {
    const path = (span && callOf(span.place)) ?? step;
    if (path) codes.set(path, (codes.get(path) ?? new Set<string>()).add(code));
  }
  return codes;
}

export function CallTags({ path }: { path: string }): ReactNode {
  const { labels, flags } = useContext(CallsContext);
  return (
    <>
      {[...(labels.get(path) ?? [])].map((code) => (
        <LabelTag key={code} code={code} />
      ))}
      {[...(flags.get(path) ?? [])].map((code) => (
        <FlagTag key={code} code={code} />
      ))}
    </>
  );
}
