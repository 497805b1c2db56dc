/** What each model was shown of the document. */

import clsx from "clsx";
import type { ReactNode } from "react";
import type { DocumentMap, DocumentMark, PartKind, ReadingPanel } from "../../api/bindings";
import { AttemptHead, coloured } from "./parts";
import { Words } from "./Words";

const KINDS: [PartKind, string][] = [
  ["shown", "Shown"],
  ["cut", "Asked for, but cut off"],
  ["failed", "Sent in a request that failed"],
];

const across = (share: number): string => `${100 * share}%`;

export function Reading({ panels }: { panels: ReadingPanel[] }): ReactNode {
  return (
    <div className="slide-reading" style={coloured(panels.length === 1 ? panels[0]?.attempt.colour : null)}>
      {panels.map((panel, index) => (
        <section key={index} style={coloured(panel.attempt.colour)}>
          <AttemptHead attempt={panel.attempt} hasVerdict />
          <MapChart map={panel.map} />
          <Words className="slide-remark" of={panel} field="remark" name="Remark" />
        </section>
      ))}
      <MapKey maps={panels.map(({ map }) => map)} />
    </div>
  );
}

/** With a replay's `time`, it has only the parts that were shown by then. `Infinity` is the replay's end. */
export function MapChart({ map, time = Infinity }: { map: DocumentMap; time?: number }): ReactNode {
  return (
    <div className="slide-map">
      {map.marks.map((mark, index) => (
        <Mark key={index} mark={mark} />
      ))}
      {map.rows.map((row, index) => (
        <div key={index} className="slide-map-row">
          <Words of={row} field="name" name="Name" />
          <div className="slide-map-bar" aria-hidden>
            {row.parts.map(
              ({ start, end, kind, seconds }, place) =>
                (seconds ?? Infinity) <= time && (
                  <i
                    key={place}
                    className={clsx(`is-${kind}`, end - start > 0.02 && "has-gap")}
                    style={{ left: across(start), width: across(end - start) }}
                  />
                ),
            )}
            {map.marks
              .flatMap(({ places }) => places)
              .map((place, at) => (
                <b key={at} style={{ left: across(place) }} />
              ))}
          </div>
          <div className={clsx("slide-map-share", time < Infinity && "is-pending")}>
            <Words of={row} field="share" name="Share" />
          </div>
        </div>
      ))}
      <p className="slide-map-axis slide-caption">
        <span>Start</span>
        <span>{map.length}</span>
        <span>End</span>
      </p>
    </div>
  );
}

/** Its words stand on the side of its first place that has more room. */
function Mark({ mark }: { mark: DocumentMark }): ReactNode {
  const place = mark.places[0] ?? 0;
  const isLate = place > 0.5;
  return (
    <div className={clsx("slide-map-mark", isLate && "is-late", mark.is_missed && "is-missed")}>
      <div style={isLate ? { marginRight: across(1 - place) } : { marginLeft: across(place) }}>
        <Words of={mark} field="text" name="What is marked" />
      </div>
    </div>
  );
}

export function MapKey({ maps }: { maps: DocumentMap[] }): ReactNode {
  const drawn = new Set(
    maps.flatMap(({ rows }) => rows.flatMap(({ parts }) => parts.map(({ kind }) => kind))),
  );
  return (
    <ul className="slide-map-key slide-caption">
      {KINDS.filter(([kind]) => drawn.has(kind)).map(([kind, name]) => (
        <li key={kind}>
          <i className={`is-${kind}`} />
          {name}
        </li>
      ))}
      <li>
        <i />
        Not shown
      </li>
    </ul>
  );
}
