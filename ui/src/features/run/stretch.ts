import type { OutlineRow } from "../../api/bindings";

/** A long run is read a stretch at a time, so that it opens as fast as a short one. */
export const STRETCH = 40;

export const stepsAmong = (rows: OutlineRow[]): string[] =>
  rows.filter((row) => row.is_step).map(({ path }) => path);

export const firstSteps = (outline: OutlineRow[]): string[] => stepsAmong(outline.slice(0, STRETCH));
