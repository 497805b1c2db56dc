import type { Share } from "../../api/bindings";
import { percent, points } from "../../viewer/amounts";
import { whole } from "../../viewer/format";

export const rateOf = ({ rate }: Share): string => percent(rate, 0);

export const fractionOf = ({ count, of }: Share): string => `${whole(count)}/${whole(of)}`;

export const intervalOf = ({ interval }: Share): string =>
  `${points(interval.low, 0)}–${points(interval.high, 0)}%`;
