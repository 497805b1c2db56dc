import { type ReactNode, useState } from "react";

interface Props {
  name: string;
  value: number;
  min: number;
  max: number;
  step: number | "any";
  onChange: (value: number) => void;
}

/** Passes on only valid numbers, and leaves half-typed ones alone until the focus goes. */
export function NumberField({ value, onChange, ...limits }: Props): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      {...limits}
      className="input number-field"
      type="number"
      required
      title={`From ${limits.min} to ${limits.max}`}
      value={typed ?? value}
      onChange={({ target }) => {
        setTyped(target.value);
        if (target.validity.valid) onChange(target.valueAsNumber);
      }}
      onBlur={() => setTyped(null)}
    />
  );
}
