import type { ReactNode } from "react";

export function KeyHints({ hints }: { hints: Record<string, string> }): ReactNode {
  return (
    <div className="screen-foot">
      {Object.entries(hints).map(([key, meaning]) => (
        <span key={key}>
          <kbd>{key}</kbd> {meaning}
        </span>
      ))}
    </div>
  );
}
