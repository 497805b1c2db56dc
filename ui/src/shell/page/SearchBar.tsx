import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { counted } from "../../viewer/format";

interface Props {
  label: string;
  words: string;
  /** How many long texts the file lacks the ends of. */
  cutTexts: number;
  onChange: (words: string) => void;
  onEnter?: (isBackwards: boolean) => void;
  /** What was found. */
  children: ReactNode;
}

export function SearchBar({ label, words, cutTexts, onChange, onEnter, children }: Props): ReactNode {
  return (
    <div className="page-search" role="search">
      <div className="row">
        <Search className="muted" />
        <input
          className="input"
          type="search"
          aria-label={label}
          placeholder={label}
          value={words}
          onChange={({ target }) => onChange(target.value)}
          onKeyDown={({ key, shiftKey }) => key === "Enter" && onEnter?.(shiftKey)}
        />
        {children}
      </div>
      {cutTexts > 0 && words && (
        <p className="small muted">
          This file cuts {counted(cutTexts, "long text")} short, and only what it holds is searched.
        </p>
      )}
    </div>
  );
}
