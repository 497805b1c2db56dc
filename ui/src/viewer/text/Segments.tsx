import type { ReactNode } from "react";
import type { Segment } from "../../api/bindings";
import { escapeCodes } from "./escapes";

export function Segments({ segments }: { segments: Segment[] }): ReactNode {
  return segments.map(({ text, marked }, index) => {
    const readable = text.replace(escapeCodes(), "");
    return marked ? <mark key={index}>{readable}</mark> : readable;
  });
}
