import clsx from "clsx";
import type { ReactNode } from "react";
import type { Bar, Timeline as TimelineData } from "../api/bindings";
import { duration, sentenceCase } from "./format";
import { isWithin, lastNumber, pathName } from "./paths";

const LANE_HEIGHT = 15;
const LEVEL_HEIGHT_LIMIT = 27;
/** A bar narrower than this share of the whole has no room for its number. */
const NUMBERED_SHARE = 0.022;

interface Props {
  timeline: TimelineData;
  current: string;
  onOpen: (path: string) => void;
}

export function Timeline({ timeline, current, onOpen }: Props): ReactNode {
  const total = timeline.seconds ?? 1;
  const levels = [...new Set(timeline.bars.map((bar) => bar.level))].sort((a, b) => a - b);

  const track = (bars: Bar[]): ReactNode => {
    const lanes = bars.reduce((most, bar) => Math.max(most, bar.lane + 1), 1);
    const height = Math.min(LANE_HEIGHT, LEVEL_HEIGHT_LIMIT / lanes);
    return (
      <div className="track" style={{ height: height * lanes }}>
        {bars.map((bar) => {
          const share = (bar.seconds ?? 0) / total;
          const name = `${sentenceCase(pathName(bar.path))}: ${duration(bar.seconds)}${bar.outcome === "ok" ? "" : `, ${bar.outcome}`}`;
          return (
            <button
              key={bar.path}
              className={clsx(
                "bar",
                bar.outcome,
                bar.path === current ? "current" : isWithin(bar.path, current) && "within",
              )}
              style={{
                left: `${(100 * (bar.start ?? 0)) / total}%`,
                width: `calc(${100 * share}% - 2px)`,
                top: bar.lane * height,
                height: Math.max(height - 2, height * 0.75),
              }}
              tabIndex={-1}
              title={bar.estimated ? `${name} (start estimated)` : name}
              onClick={() => onOpen(bar.path)}
            >
              {bar.level === 0 && share > NUMBERED_SHARE && lastNumber(bar.path)}
            </button>
          );
        })}
      </div>
    );
  };
  return (
    <div className="timeline" role="group" aria-label="Timeline">
      {levels.map((level) => (
        <div key={level} className="level">
          <span>Level {level}</span>
          {track(timeline.bars.filter((bar) => bar.level === level))}
        </div>
      ))}
      <div className="level">
        <span />
        <div className="axis">
          <span>0 s</span>
          {timeline.has_estimates && (
            <span>Starts that were not logged are estimated from order and duration</span>
          )}
          <span>{duration(timeline.seconds)}</span>
        </div>
      </div>
    </div>
  );
}
