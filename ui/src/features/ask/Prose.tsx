import type { ReactNode } from "react";
import { paint } from "../../viewer/text/paint";
import { styles } from "../../viewer/text/syntax";

/** A model's words, styled as in a transcript. They stay text, so they can hold no link or image. */
export function Prose({ text }: { text: string }): ReactNode {
  return paint(text, styles(text, "prose")).map(({ text, kinds }, index) => (
    <span key={index} className={kinds.join(" ")}>
      {text}
    </span>
  ));
}
