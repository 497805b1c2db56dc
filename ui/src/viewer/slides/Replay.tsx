import { Pause, Play, RotateCcw, StepBack, StepForward, TriangleAlert } from "lucide-react";
import { memo, type ReactNode, useEffect, useEffectEvent } from "react";
import type { Moment, Track } from "../../api/bindings";
import { clockTime, happeningAt, lengthOf, speedFor, speedName, stopsOf, tokensAt } from "./clock";
import { AttemptHead, coloured, SourceButton } from "./parts";
import { MapChart, MapKey } from "./Reading";
import { TrackChart } from "./TrackChart";
import { type Playback, usePlayback } from "./usePlayback";
import { Words } from "./Words";

/** `paused` and `still` open at the end, and `still` has no controls. */
export type ReplayMode = "playing" | "paused" | "still";

const SCRUBBER_STEPS = 500;

interface Props {
  tracks: Track[];
  /** The tracks are still growing: it follows their end, and gives no verdict. */
  live?: boolean;
  mode?: ReplayMode;
}

/** Its sizes follow the font size of its parent. */
export function Replay({ tracks, live = false, mode = "playing" }: Props): ReactNode {
  const length = Math.max(0, ...tracks.map(lengthOf));
  const moments = tracks.flatMap((it) => it.moments);
  const levels = moments.reduce((most, it) => Math.max(most, it.level + 1), 1);
  const playback = usePlayback(length, speedFor(length), mode === "playing" && !live);
  const { time } = playback;
  const maps = tracks.flatMap(({ map }) => map ?? []);
  return (
    <div className="replay">
      <div className="slide-columns is-level">
        {tracks.map((track, index) => {
          const end = lengthOf(track);
          const { turn, helpers } = happeningAt(track, time);
          return (
            <section key={index} style={coloured(track.attempt.colour)}>
              <AttemptHead attempt={track.attempt} hasVerdict={!live && time >= end} />
              <div className="replay-now slide-card">
                <div>
                  {turn && <Happening moment={turn} />}
                  {helpers[0] && <Happening moment={helpers[0]} others={helpers.length - 1} />}
                </div>
                <Room moments={track.moments} />
                <SourceButton source={(helpers[0] ?? turn)?.source ?? null} />
              </div>
              <TrackChart moments={track.moments} levels={levels} length={length} time={time} />
              <div className="replay-map">
                {track.map && (
                  <>
                    <p className="slide-caption">What they have been shown of the document</p>
                    <MapChart map={track.map} time={time < end ? time : Infinity} />
                  </>
                )}
              </div>
              <dl className="slide-facts">
                <div>
                  <dt className="slide-caption">Time</dt>
                  <dd>{end > 0 || live ? clockTime(Math.min(time, end), length) : "Not logged"}</dd>
                </div>
                <div>
                  <dt className="slide-caption">Tokens</dt>
                  <dd>{tokensAt(track, time)}</dd>
                </div>
              </dl>
              <Words className="slide-small-print" of={track} field="small_print" name="Small print" />
            </section>
          );
        })}
      </div>
      <div className="replay-foot">
        {mode !== "still" && length > 0 && <Controls {...{ tracks, length, playback, live }} />}
        {moments.some((it) => it.is_troubled) && (
          <p className="slide-caption replay-key">Something went wrong</p>
        )}
        {maps.length > 0 && <MapKey maps={maps} />}
      </div>
    </div>
  );
}

function Happening({ moment, others = 0 }: { moment: Moment; others?: number }): ReactNode {
  return (
    <div className={moment.level === 0 ? "replay-turn" : "replay-helper"}>
      {moment.level > 0 && (
        <span className="slide-caption">{others > 0 ? `One of ${others + 1} helpers` : "A helper"}</span>
      )}
      {moment.is_troubled && <TriangleAlert role="img" aria-label="In trouble" />}
      <Words of={moment} field="text" name="What happens" />
    </div>
  );
}

/** The track's longest words, unseen, so that nothing jumps as the words change. */
const Room = memo(function Room({ moments }: { moments: Moment[] }): ReactNode {
  const byLength = moments.toSorted((a, b) => b.text.length - a.text.length);
  return (
    <div className="replay-room" aria-hidden>
      {[byLength.find((it) => it.level === 0), byLength.find((it) => it.level > 0)].map(
        (moment, index) => moment && <Happening key={index} moment={moment} others={index * 10} />,
      )}
    </div>
  );
});

interface ControlsProps {
  tracks: Track[];
  length: number;
  playback: Playback;
  live: boolean;
}

const isTyping = ({ target }: Event): boolean =>
  target instanceof HTMLInputElement && target.type !== "range";

function Controls({ tracks, length, playback, live }: ControlsProps): ReactNode {
  const { time, isPlaying, toggle, seek } = playback;
  const back = (): void => seek(stopsOf(tracks).findLast((stop) => stop < time) ?? 0);
  const forward = (): void => seek(stopsOf(tracks).find((stop) => stop > time) ?? length);

  // These are a video player's keys. The arrows and Space turn the slides.
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isInPlayer = !!document.querySelector(".player .replay, .replay-screen") && !isTyping(event);
    if (!isInPlayer || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = { k: toggle, ",": back, ".": forward }[event.key.toLowerCase()];
    action?.();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  const [Icon, verb] = isPlaying ? [Pause, "Pause"] : time < length ? [Play, "Play"] : [RotateCcw, "Replay"];
  return (
    <div className="replay-controls">
      <button className="replay-toggle" aria-label={verb} title={`${verb} (K)`} onClick={toggle}>
        <Icon />
      </button>
      <button aria-label="Step back" title="Step back (,)" onClick={back}>
        <StepBack />
      </button>
      <button aria-label="Step forward" title="Step forward (.)" onClick={forward}>
        <StepForward />
      </button>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={clockTime(time, length)}
        max={SCRUBBER_STEPS}
        value={Math.round((SCRUBBER_STEPS * time) / length)}
        style={{ "--played": `${(100 * time) / length}%` }}
        onChange={(event) => seek((event.target.valueAsNumber / SCRUBBER_STEPS) * length)}
      />
      <span className="slide-caption">{live && time >= length ? "Live" : speedName(speedFor(length))}</span>
    </div>
  );
}
