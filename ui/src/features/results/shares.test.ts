import { expect, test } from "vitest";
import { intervalOf, rateOf } from "./shares";

const share = (rate: number, low = 0, high = 1) => ({ count: 0, of: 0, rate, interval: { low, high } });

test("a share is never rounded to all or nothing", () => {
  expect([0, 0.002, 0.426, 0.998, 1].map((rate) => rateOf(share(rate)))).toEqual([
    "0%",
    "<1%",
    "43%",
    ">99%",
    "100%",
  ]);
  expect(intervalOf(share(0, 1e-17, 0.161))).toBe("0–16%");
});
