import { type KeyboardEvent, type ReactNode, useRef } from "react";
import type { Block, Lane, ReadingView } from "../../api/bindings";
import { useWidth } from "../../kit/useWidth";
import { labelSides } from "./labels";
import { rangeOf, type Stretch, stretchAt, stretchOf } from "./words";

interface Props {
  reading: ReadingView;
  /** The step or call being read. */
  current?: string;
  opened?: Stretch | null;
  onOpen: (stretch: Stretch) => void;
}

/** A lane is one stop of the Tab key, and the arrows move along it. */
function moveAlong(event: KeyboardEvent): void {
  if (!(event.target instanceof HTMLElement) || !["ArrowLeft", "ArrowRight"].includes(event.key)) return;
  event.stopPropagation();
  const next = event.target[event.key === "ArrowLeft" ? "previousElementSibling" : "nextElementSibling"];
  if (next instanceof HTMLElement) next.focus();
}

/** The input as a strip, with what each model was shown of it. */
export function ReadingStrip({ reading, current = "", opened, onOpen }: Props): ReactNode {
  const { characters, lanes, marks } = reading;
  const ruler = useRef<HTMLDivElement>(null);
  const sides = labelSides(marks, characters, useWidth(ruler));
  const along = (count: number): string => `${(100 * count) / characters}%`;

  const block = (it: Block, index: number): ReactNode => {
    const stretch = stretchOf(it);
    const isOpen = opened?.start === it.start && opened.sentence === stretch.sentence;
    const isCurrent = opened ? isOpen : it.path === current;
    return (
      <button
        key={it.start}
        className="map-block"
        data-kind={it.kind}
        aria-current={isCurrent}
        style={{
          left: along(it.start),
          width: `calc(${along(it.end - it.start)} - 1px)`,
          "--density": it.characters / (it.end - it.start),
        }}
        tabIndex={index === 0 ? 0 : -1}
        title={`${rangeOf(stretch)}. ${stretch.sentence}`}
        onKeyDown={moveAlong}
        onClick={() => onOpen(stretch)}
      />
    );
  };
  const lane = ({ title, level, summary, blocks }: Lane): ReactNode => (
    <div key={title} className="map-lane" role="group" aria-label={title} data-level={level ?? "none"}>
      <span className="map-title clip">{title}</span>
      <div className="map-track">
        {blocks.map(block)}
        {marks.map(({ kind, start }, index) => (
          <span key={index} className="map-line" data-kind={kind} style={{ left: along(start) }} />
        ))}
      </div>
      <span className="map-summary">{summary}</span>
    </div>
  );
  return (
    <div className="reading-map" role="group" aria-label="What was read">
      <div className="map-lane">
        <div ref={ruler} className="map-marks">
          {marks.map((mark, index) => (
            <button
              key={index}
              className="map-mark"
              data-kind={mark.kind}
              data-label={sides[index]}
              style={{ left: along(mark.start) }}
              aria-label={mark.title}
              title={mark.sentence}
              onClick={() => onOpen(stretchAt(mark))}
            >
              {sides[index] && mark.title}
            </button>
          ))}
        </div>
      </div>
      {lanes.map(lane)}
      {reading.caveats.length > 0 && <p className="map-note">{reading.caveats.join(" ")}</p>}
    </div>
  );
}
