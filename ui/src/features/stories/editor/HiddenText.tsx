import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import type { Hiding } from "../../../api/bindings";
import { useActions } from "../../../kit/actions";
import { counted } from "../../../viewer/format";
import { changeHiding } from "../deck";
import type { Draft } from "../draft";
import { HideInput } from "../HideInput";
import { hideText, type HidingChange, showText } from "../hiding";
import { reviewQuery } from "../queries";

interface Props {
  draft: Draft;
  hiding: Hiding;
  /** What is selected on the slide. */
  selected: string | undefined;
}

export function HiddenText({ draft, hiding, selected }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const texts = hiding.hidden_text;
  const { data } = useQuery({
    ...reviewQuery({ kind: "story", id: draft.id }, hiding),
    enabled: texts.length > 0,
  });
  const places = new Map(data?.blanks.filter((it) => it.kind === "hidden").map((it) => [it.text, it.places]));
  const change = (it: HidingChange): void => draft.edit(changeHiding(it));
  const hide = (): void => {
    if (!selected) return input.current?.focus();
    change(hideText(selected));
    getSelection()?.removeAllRanges();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  };
  useActions([{ title: "Hide a text on every slide", keys: ["X", "Mod Shift X"], run: hide }]);
  return (
    <section className="hidden-text" aria-label="Hidden text">
      <h2>
        Hidden text <small>blanked on every slide</small>
      </h2>
      {selected ? (
        <button className="button offered" onMouseDown={(event) => event.preventDefault()} onClick={hide}>
          <span className="clip">Hide “{selected}”</span>
        </button>
      ) : (
        <HideInput
          ref={input}
          placeholder="Select it on the slide, or type it"
          onHide={(text) => change(hideText(text))}
        />
      )}
      <ul>
        {texts.map((text) => (
          <li key={text}>
            <button className="tag" title={`Show “${text}” again`} onClick={() => change(showText(text))}>
              <span className="clip">{text}</span>
              {places.has(text) && <span className="muted">· {counted(places.get(text) ?? 0, "place")}</span>}
              <X />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
