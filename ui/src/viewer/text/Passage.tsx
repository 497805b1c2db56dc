import clsx from "clsx";
import { Fragment, type ReactNode, useContext, useEffect, useMemo, useRef, useState } from "react";
import type { OutputCut, TextSlice } from "../../api/bindings";
import { counted, sentenceCase, UNSHOWN, whole } from "../format";
import { placeKey } from "../paths";
import { CutNote } from "./CutNote";
import { paint, previewEnd } from "./paint";
import { ReadingContext, useFocusIn } from "./reading";
import { styles, type Syntax } from "./syntax";

const CHUNK = 20_000;
const AROUND_FOCUS = 600;

interface Props {
  slice: TextSlice;
  syntax?: Syntax;
  lines?: number;
  cut?: OutputCut | null;
}

interface Shown {
  start: number;
  text: string;
}

/** One text of a run: a preview that grows on demand, and moves to wherever the focus is. */
export function Passage({ slice, syntax = "plain", lines = 14, cut = null }: Props): ReactNode {
  const { loadText, heldLength, marks } = useContext(ReadingContext);
  const key = placeKey(slice.place);
  const focus = useFocusIn((place) => placeKey(place) === key);
  const element = useRef<HTMLDivElement>(null);
  const [wanted, setWanted] = useState<{ start: number; end: number } | null>(null);
  const [loaded, setLoaded] = useState<Shown | null>(null);
  const [failure, setFailure] = useState<string | null>(null);

  const preview = useMemo(
    () => ({ start: slice.start, text: slice.text.slice(0, previewEnd(slice.text, lines)) }),
    [slice, lines],
  );
  const { start, text } = (wanted && loaded) ?? preview;
  const end = start + text.length;

  useEffect(() => {
    if (!wanted) return;
    let isCurrent = true;
    const request =
      loadText?.(slice.place, wanted.start, wanted.end - wanted.start) ?? Promise.resolve(slice);
    request.then(
      (part) => isCurrent && setLoaded(part),
      (error: Error) => isCurrent && setFailure(error.message),
    );
    return () => {
      isCurrent = false;
    };
  }, [wanted, slice, loadText]);

  const revealed = useRef<unknown>(null);
  const requested = useRef<unknown>(null);
  useEffect(() => {
    if (!focus || revealed.current === focus) return;
    const focusEnd = Math.min(focus.end, focus.start + CHUNK, slice.total);
    if (focus.start >= start && focusEnd <= end) {
      revealed.current = focus;
      element.current?.querySelector(".focus")?.scrollIntoView({ block: "center" });
    } else if (requested.current !== focus) {
      requested.current = focus;
      const from = focus.start < 4 * AROUND_FOCUS ? 0 : focus.start - AROUND_FOCUS;
      setWanted({ start: from, end: focusEnd + 2 * AROUND_FOCUS });
    }
  }, [focus, start, end, slice.total]);

  const isSeekingCut = useRef(false);
  useEffect(() => {
    const edge = element.current?.querySelector<HTMLElement>(".cut-edge, .cut-marker");
    if (!edge || !isSeekingCut.current) return;
    isSeekingCut.current = false;
    edge.scrollIntoView({ block: "center" });
  }, [loaded, start, end]);

  const styled = useMemo(
    () =>
      styles(text, syntax).map((range) => ({ ...range, start: range.start + start, end: range.end + start })),
    [text, syntax, start],
  );
  const own = marks.get(key);
  const pieces = useMemo(() => {
    const cuts =
      cut?.ranges.map((range) => ({ ...range, kind: cut.reason ? "unshown" : "cut-marker" })) ?? [];
    const focused = focus ? [{ ...focus, kind: "focus" }] : [];
    return paint(text, [...styled, ...cuts, ...(own ?? []), ...focused], start);
  }, [text, styled, cut, own, focus, start]);

  const held = heldLength?.(slice.place) ?? (loadText ? slice.total : slice.start + slice.text.length);
  const rest = held - end;
  const cutAt = cut?.ranges[0]?.start ?? held;
  const showCut = (): void => {
    isSeekingCut.current = true;
    setWanted({ start: Math.max(cutAt - AROUND_FOCUS, 0), end: cutAt + AROUND_FOCUS });
  };
  // It is no text of the passage, so that a selection's offsets stay right.
  const edgeBefore = (index: number): ReactNode => {
    const [was, is] = [index - 1, index].map((at) => pieces[at]?.kinds.includes("unshown") ?? false);
    if (!cut?.reason || was === is) return null;
    const label = !is
      ? "Shown from here"
      : index === 0
        ? UNSHOWN[cut.reason]
        : `Cut here: ${UNSHOWN[cut.reason]}`;
    return <span className="cut-edge" data-label={sentenceCase(label)} />;
  };
  return (
    <div className="passage">
      {cut && (
        <CutNote
          cut={cut}
          total={slice.total}
          onShow={cutAt < held && (wanted || cutAt >= end) ? showCut : undefined}
        />
      )}
      {start > 0 && (
        <button className="link small" onClick={() => setWanted({ start: Math.max(start - CHUNK, 0), end })}>
          Show earlier text
        </button>
      )}
      <div
        ref={element}
        className={clsx("text", syntax === "prose" ? "prose" : "mono")}
        data-place={JSON.stringify(slice.place)}
        data-start={start}
      >
        {pieces.map(({ text, kinds }, index) => (
          <Fragment key={index}>
            {edgeBefore(index)}
            {kinds.length > 0 ? <span className={kinds.join(" ")}>{text}</span> : text}
          </Fragment>
        ))}
      </div>
      {(end < slice.total || wanted) && (
        <div className="row small muted more">
          {rest > 0 && (
            <button className="link" onClick={() => setWanted({ start, end: end + CHUNK })}>
              {held < slice.total
                ? "Show more"
                : rest > CHUNK
                  ? `Show ${whole(CHUNK)} more`
                  : "Show the rest"}
            </button>
          )}
          {wanted && (
            <button className="link" onClick={() => setWanted(null)}>
              Show less
            </button>
          )}
          <span className="clip">
            {rest <= 0 && end < slice.total && "The rest is not in this file: "}
            {failure ?? `${counted(slice.chars, "character")}, ${counted(slice.lines, "line")} in all`}
          </span>
        </div>
      )}
    </div>
  );
}
