import type { Share } from "../../api/bindings";
import { whole } from "../../viewer/format";

/** Never rounds to all or nothing. */
function points(rate: number): string {
  const rounded = Math.round(rate * 100);
  if (rounded === 0 && rate > 1e-9) return "<1";
  return rounded === 100 && rate < 1 - 1e-9 ? ">99" : String(rounded);
}

export const rateOf = ({ rate }: Share): string => `${points(rate)}%`;

export const fractionOf = ({ count, of }: Share): string => `${whole(count)}/${whole(of)}`;

export const intervalOf = ({ interval }: Share): string =>
  `${points(interval.low)}–${points(interval.high)}%`;
