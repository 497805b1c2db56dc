import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  /** How many are folded away. */
  count: number;
  noun: string;
  isExpanded: boolean;
  onChange: (isExpanded: boolean) => void;
}

/** Shows or hides the rest of a list. */
export function MoreButton({ count, noun, isExpanded, onChange }: Props): ReactNode {
  const more = `${count.toLocaleString("en-US")} more ${noun}${count === 1 ? "" : "s"}`;
  return (
    <button className="quiet" aria-expanded={isExpanded} onClick={() => onChange(!isExpanded)}>
      {isExpanded ? <ChevronUp /> : <ChevronDown />}
      {isExpanded ? `Fewer ${noun}s` : more}
    </button>
  );
}
