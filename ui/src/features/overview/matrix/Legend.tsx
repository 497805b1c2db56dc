import type { ComponentProps, ReactNode } from "react";
import { Square } from "./Square";

const KEYS: [string, ComponentProps<typeof Square>][] = [
  ["Right", { tone: "right" }],
  ["Wrong", { tone: "wrong" }],
  ["Partial", { tone: "partial", text: ".75" }],
  ["Repeats right", { tone: "right", text: "2/3" }],
  ["Tie", { tone: "tied", text: "1/2" }],
  ["Not scored", { tone: "unscored", text: "?" }],
  ["Not run", { tone: "absent" }],
  ["Fathom's score", { tone: "right", isOurs: true }],
  ["Changed from baseline", { tone: "wrong", isChanged: true }],
];

export function Legend(): ReactNode {
  return (
    <ul className="screen-foot matrix-legend" aria-label="Legend">
      {KEYS.map(([name, square]) => (
        <li key={name}>
          <Square {...square} /> {name}
        </li>
      ))}
      <li className="push keys">≥ some tokens not logged · – unknown</li>
      <li className="keys">
        <kbd>←</kbd>
        <kbd>→</kbd> move <kbd>Enter</kbd> open
      </li>
    </ul>
  );
}
