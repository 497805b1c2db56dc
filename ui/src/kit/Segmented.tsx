import type { ReactNode } from "react";

interface Props<T> {
  label: string;
  value: T;
  options: [T, ReactNode][];
  onChange: (value: T) => void;
}

export function Segmented<T>({ label, value, options, onChange }: Props<T>): ReactNode {
  return (
    <div className="segmented" role="group" aria-label={label}>
      {options.map(([option, name]) => (
        <button
          key={String(option)}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
