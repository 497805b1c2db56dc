import clsx from "clsx";
import { memo, type ReactNode } from "react";
import type { Moment } from "../../api/bindings";

const LEVEL_NAMES = ["Main model", "Helpers", "Their helpers"];
/** The shares of a level's height that its bars take, with one lane and with several. */
const [LONE_BAR, STACKED_BARS] = [0.5, 0.8];

interface Props {
  moments: Moment[];
  /** Tracks side by side share their number of levels, and their length in seconds. */
  levels: number;
  length: number;
}

export function TrackChart({ time, ...drawn }: Props & { time: number }): ReactNode {
  const share = drawn.length > 0 ? time / drawn.length : 1;
  return (
    <div className="replay-chart" style={{ "--levels": drawn.levels }} aria-hidden>
      <ul>
        {Array.from({ length: drawn.levels }, (_, level) => (
          <li key={level}>{LEVEL_NAMES[level] ?? `Layer ${level}`}</li>
        ))}
      </ul>
      <div className="replay-plot">
        <div style={share < 1 ? { clipPath: `inset(0 ${100 - 100 * share}% 0 0)` } : undefined}>
          <Bars {...drawn} />
        </div>
        {share < 1 && <i style={{ left: `${100 * share}%` }} />}
      </div>
    </div>
  );
}

/** Drawn once, and uncovered as the clock runs. */
const Bars = memo(function Bars({ moments, levels, length }: Props): ReactNode {
  const lanes: number[] = [];
  for (const { level, lane } of moments) lanes[level] = Math.max(lanes[level] ?? 1, lane + 1);
  const across = (seconds: number): string => `${(100 * seconds) / (length || 1)}%`;
  const down = (level: number): string => `${(100 * level) / levels}%`;
  const place = ({ level, lane }: Moment): { top: number; height: number } => {
    const count = lanes[level] ?? 1;
    const taken = count > 1 ? STACKED_BARS : LONE_BAR;
    return { top: level + (1 - taken) / 2 + (lane * taken) / count, height: (0.9 * taken) / count };
  };
  return (
    <svg>
      {moments.map((moment, index) => {
        const parent = moment.parent === null ? undefined : moments[moment.parent];
        if (!parent) return null;
        const [from, to, x] = [place(parent), place(moment), across(moment.start)];
        return <line key={index} x1={x} x2={x} y1={down(from.top)} y2={down(to.top + to.height)} />;
      })}
      {moments.map((moment, index) => {
        const { top, height } = place(moment);
        // A gap would swallow a thin bar.
        const hasGap = moment.seconds > length / 80 && height > 0.1;
        return (
          <rect
            key={index}
            className={clsx(
              moment.level > 0 && "is-helper",
              moment.is_troubled && "is-troubled",
              hasGap && "has-gap",
            )}
            x={across(moment.start)}
            y={down(top)}
            width={across(Math.max(moment.seconds, length / 400))}
            height={down(height)}
            rx="0.15em"
          />
        );
      })}
    </svg>
  );
});
