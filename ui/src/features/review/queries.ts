import { cache, read } from "../../api/queries";
import { loadFirstScreen } from "../run/opening";

/** A queue is read this many runs at a time. */
export const PAGE = 100;

/** Long enough to outlast the reading of the run before. */
const KEPT_MILLISECONDS = 15 * 60_000;

export const pageStart = (position: number): number => position - (position % PAGE);

export const queuePageAt = (queue: number, position: number) =>
  read("queueRuns", queue, { offset: pageStart(position), limit: PAGE });

/** Loads all that the run at `position` first shows. Any failure is left for its screen to report. */
export async function preload(queue: number, position: number): Promise<void> {
  const kept = { gcTime: KEPT_MILLISECONDS };
  try {
    const page = await cache.ensureQueryData({ ...queuePageAt(queue, position), ...kept });
    const id = page[position % PAGE]?.run;
    if (id) await loadFirstScreen(id, kept);
  } catch {
    return;
  }
}
