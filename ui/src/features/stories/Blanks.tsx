import type { ReactNode } from "react";
import type { Blank, SecretKind } from "../../api/bindings";
import { counted } from "../../viewer/format";
import { type HidingChange, setRestored, showText } from "./hiding";

const KINDS: Record<SecretKind, string> = {
  own_key: "Your key",
  hidden: "By you",
  credential: "Credential",
  address: "Address",
  path: "Path",
  expected_answer: "Answer",
};
/** A page of long logs may hold thousands of paths. */
const MOST_LISTED = 300;

interface Props {
  blanks: Blank[];
  onChange: (change: HidingChange) => void;
}

/** What a file will leave blank, each with a way to show it after all. */
export function Blanks({ blanks, onChange }: Props): ReactNode {
  if (blanks.length === 0)
    return <p className="blanks muted">Fathom found no key, private address or path.</p>;
  return (
    <ul className="blanks">
      {blanks.slice(0, MOST_LISTED).map(({ id, kind, lead, text, places, is_restored: isRestored }) => (
        <li key={id} data-restored={isRestored || undefined}>
          <span className="small muted">{isRestored ? "Restored" : KINDS[kind]}</span>
          <code className="clip" title={lead + text}>
            <span className="muted">{lead}</span>
            {text}
          </code>
          <span className={places ? "small muted number" : "tag caution"}>
            {places ? counted(places, "place") : "No match"}
          </span>
          {kind !== "own_key" && (
            <button
              className="link small"
              aria-label={`${isRestored ? "Blank" : "Restore"} ${lead}${text}`}
              onClick={() => onChange(kind === "hidden" ? showText(text) : setRestored(id, !isRestored))}
            >
              {isRestored ? "Blank" : "Restore"}
            </button>
          )}
        </li>
      ))}
      {blanks.length > MOST_LISTED && (
        <li className="small muted">and {counted(blanks.length - MOST_LISTED, "more text")}</li>
      )}
    </ul>
  );
}
