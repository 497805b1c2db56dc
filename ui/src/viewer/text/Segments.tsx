import ansiRegex from "ansi-regex";
import type { ReactNode } from "react";
import type { Segment } from "../../bindings";

export function Segments({ segments }: { segments: Segment[] }): ReactNode {
  return segments.map(({ text, marked }, index) => {
    const readable = text.replace(ansiRegex(), "");
    return marked ? <mark key={index}>{readable}</mark> : readable;
  });
}
