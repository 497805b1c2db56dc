import { queryOptions } from "@tanstack/react-query";
import { cache, queries } from "../../api/backend";
import { commands } from "../../api/bindings";
import { reviewQueries } from "../label/queries";
import { firstSteps } from "../run/stretch";

/** A queue is read this many runs at a time. */
export const PAGE = 100;

/** Long enough to outlast the reading of the run before. */
const KEPT_MILLISECONDS = 15 * 60_000;

export const pageStart = (position: number): number => position - (position % PAGE);

export const queueQueries = {
  all: () => queryOptions({ queryKey: ["queues"], queryFn: () => commands.queues() }),
  pageAt: (queue: number, position: number) =>
    queryOptions({
      queryKey: ["queue", queue, pageStart(position)],
      queryFn: () => commands.queueRuns(queue, { offset: pageStart(position), limit: PAGE }),
    }),
};

/** Loads all that the run at `position` first shows. Any failure is left for its screen to report. */
export async function preload(queue: number, position: number): Promise<void> {
  const kept = { gcTime: KEPT_MILLISECONDS };
  try {
    const page = await cache.ensureQueryData({ ...queueQueries.pageAt(queue, position), ...kept });
    const id = page[position % PAGE]?.run;
    if (!id) return;
    const view = await cache.ensureQueryData({ ...queries.view(id), ...kept });
    await Promise.all([
      cache.ensureQueryData({ ...reviewQueries.ofRun(id), ...kept }),
      cache.ensureQueryData({ ...queries.steps(id, firstSteps(view.outline)), ...kept }),
    ]);
  } catch {
    return;
  }
}
