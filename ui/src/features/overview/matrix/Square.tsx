import clsx from "clsx";
import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./cell";

interface Props {
  tone: Tone | "absent";
  text?: string | null;
  isChanged?: boolean;
  isOurs?: boolean;
}

/** How a sample went, in a cell, in the legend and in a list of repeats. */
export function Square({ tone, text, isChanged, isOurs }: Props): ReactNode {
  return (
    <span className={clsx("square", tone, isChanged && "changed", isOurs && "ours")}>
      {text ?? (tone === "right" ? <Check /> : tone === "wrong" ? <X /> : null)}
    </span>
  );
}
