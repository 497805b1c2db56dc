/** The kinds of slide that are words and quotes in boxes. */

import clsx from "clsx";
import type { ReactNode } from "react";
import type { CourseLane, GalleryCard, QuotePanel, RunEnding, TallyRow } from "../../api/bindings";
import { whole } from "../format";
import { AttemptHead, coloured, isBrief, QuoteView, SlideVerdict, SourceButton } from "./parts";
import { Words } from "./Words";

/** Up to so many, each one counted has a mark of its own. */
const MOST_PIPS = 40;

export function Quotes({ panels }: { panels: QuotePanel[] }): ReactNode {
  // A brief quote is large where that takes no room from a long one.
  const hasRoom = (place: number): boolean =>
    panels.every(({ quotes }) => quotes.every(isBrief)) ||
    panels.some(({ quotes }) => quotes[place] && !isBrief(quotes[place]));
  const counts = new Set(panels.map(({ attempt, quotes }) => quotes.length + (attempt ? 1 : 0)));
  const isLevel = counts.size === 1 && panels.every(({ attempt }) => !attempt === !panels[0]?.attempt);
  return (
    <div
      className={clsx("slide-columns", isLevel && "is-level")}
      style={{ "--rows": Math.max(...counts) + 1 }}
    >
      {panels.map((panel, index) => (
        <section key={index} style={coloured(panel.attempt?.colour)}>
          {panel.attempt && <AttemptHead attempt={panel.attempt} hasVerdict />}
          {panel.quotes.map((quote, place) => (
            <QuoteView key={place} quote={quote} isLarge={isBrief(quote) && hasRoom(place)} />
          ))}
          <Words className="slide-remark" of={panel} field="remark" name="Remark" />
        </section>
      ))}
    </div>
  );
}

export function Course({ lanes }: { lanes: CourseLane[] }): ReactNode {
  return lanes.map(({ attempt, beats }, index) => (
    <section key={index} className="slide-lane" style={coloured(attempt.colour)}>
      <AttemptHead attempt={attempt} />
      <ol>
        {beats.map((beat, place) => (
          <li key={place} className={clsx("slide-card", beat.is_key && "is-key")}>
            <Words className="slide-caption" of={beat} field="turns" name="Turns" />
            <Words of={beat} field="text" name="What happens" />
            <SourceButton source={beat.source} />
          </li>
        ))}
        <li className="slide-lane-end">
          <SlideVerdict verdict={attempt.verdict} />
        </li>
      </ol>
    </section>
  ));
}

export function Endings({ endings }: { endings: RunEnding[] }): ReactNode {
  return (
    <div className="slide-columns is-level slide-endings">
      {endings.map((ending, index) => (
        <section key={index} style={coloured(ending.attempt.colour)}>
          <AttemptHead attempt={ending.attempt} hasVerdict />
          <div>
            <Words className="slide-remark" of={ending} field="remark" name="Remark" />
          </div>
          {ending.answer ? <QuoteView quote={ending.answer} isLarge={isBrief(ending.answer)} /> : <div />}
          <dl className="slide-facts">
            {ending.facts.map((fact, place) => (
              <div key={place}>
                <Words as="dt" className="slide-caption" of={fact} field={0} name="Fact" />
                <Words as="dd" of={fact} field={1} name="Value" />
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}

export function Tally({ rows }: { rows: TallyRow[] }): ReactNode {
  return (
    <ul className="slide-tally">
      {rows.map((row, index) => (
        <li key={index} className={clsx(row.is_key && "is-key")} style={coloured(row.colour)}>
          <div>
            <Words of={row} field="text" name="What is counted" />
          </div>
          <div className="slide-share" aria-hidden>
            {row.of <= MOST_PIPS ? (
              Array.from({ length: row.of }, (_, pip) => (
                <i key={pip} className={clsx(pip < row.count && "is-counted")} />
              ))
            ) : (
              <i>{row.count > 0 && <b style={{ width: `${(100 * row.count) / row.of}%` }} />}</i>
            )}
          </div>
          <p className="slide-count">
            <strong>{whole(row.count)}</strong> of {whole(row.of)}
          </p>
        </li>
      ))}
    </ul>
  );
}

export function Gallery({ cards }: { cards: GalleryCard[] }): ReactNode {
  const columns = cards.length === 4 ? 2 : Math.min(cards.length, 3);
  return (
    <ul className="slide-gallery" style={{ "--columns": columns }}>
      {cards.map((card, index) => (
        <li key={index}>
          <Words as="h2" of={card} field="title" name="Title" />
          <Words className="slide-caption" of={card} field="detail" name="Detail" />
          <QuoteView quote={card.quote} />
        </li>
      ))}
    </ul>
  );
}
