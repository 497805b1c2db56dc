/** What a replay shows at a point on its clock. */

import type { Moment, Track } from "../../api/bindings";
import { short, UNKNOWN, whole } from "../format";

const PLAYING_SECONDS = 20;
const ROUND_NUMBERS = [1, 1.5, 2, 3, 5, 8, 10];

const endOf = (moment: Moment): number => moment.start + moment.seconds;

export const lengthOf = (track: Track): number =>
  track.moments.reduce((end, moment) => Math.max(end, endOf(moment)), track.seconds);

function rounded(factor: number): number {
  const power = 10 ** Math.floor(Math.log10(factor));
  const off = (round: number): number => Math.abs(Math.log((round * power) / factor));
  return power * ROUND_NUMBERS.reduce((best, round) => (off(round) < off(best) ? round : best));
}

/** Logged seconds to each second of the replay. */
export function speedFor(seconds: number): number {
  if (seconds <= 0) return 1;
  const exact = seconds / PLAYING_SECONDS;
  return exact >= 1 ? rounded(exact) : exact > 0.4 ? 1 : 1 / rounded(1 / exact);
}

export function speedName(speed: number): string {
  if (speed === 1) return "Real time";
  return speed > 1 ? `${whole(speed)}× speed` : `Slowed ${whole(1 / speed)}×`;
}

/** `length` is the whole replay's, and sets the precision. */
export function clockTime(seconds: number, length: number): string {
  if (length < 10) return `${seconds.toFixed(length < 1 ? 2 : 1)} s`;
  const total = Math.round(seconds);
  const [hours, minutes] = [Math.floor(total / 3600), Math.floor(total / 60) % 60];
  if (hours > 0) return `${hours} h ${minutes} min`;
  return minutes > 0 ? `${minutes} min ${total % 60} s` : `${total} s`;
}

export function tokensAt({ moments }: Track, time: number): string {
  if (moments.every(({ tokens }) => tokens === null)) return "Not logged";
  const ended = moments.filter((moment) => endOf(moment) <= time);
  const logged = ended.flatMap(({ tokens }) => tokens ?? []);
  if (logged.length === 0) return ended.length > 0 ? UNKNOWN : "0";
  const sum = logged.reduce((a, b) => a + b);
  return (logged.length < ended.length ? "≥" : "") + short(sum);
}

/** The main model's latest turn, and the helpers at work, the deepest first. */
export function happeningAt({ moments }: Track, time: number): { turn?: Moment; helpers: Moment[] } {
  const begun = moments.filter(({ start }) => start <= time);
  return {
    turn: begun.findLast(({ level }) => level === 0),
    helpers: begun.filter((it) => it.level > 0 && time < endOf(it)).sort((a, b) => b.level - a.level),
  };
}

/** Where stepping stops: at the start of every moment, and the end of every track. */
export function stopsOf(tracks: Track[]): number[] {
  const times = tracks.flatMap((track) => [lengthOf(track), ...track.moments.map(({ start }) => start)]);
  return [...new Set([0, ...times])].sort((a, b) => a - b);
}
