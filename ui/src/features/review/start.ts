/** Starting a queue, and finding where to begin in it. */

import { commands, type QueuePlan } from "../../api/bindings";
import { sync } from "../../api/events";
import { cache } from "../../api/queries";
import { queueRoute } from "../routes";
import { queuePageAt } from "./queries";

/** Gives the address of its first run that is not reviewed. */
export async function startQueue(plan: QueuePlan): Promise<string> {
  const { number } = await commands.startQueue(plan);
  // A removed queue's number may be given out again.
  cache.removeQueries({ queryKey: ["queueRuns", number] });
  await sync();
  const [first] = await cache.fetchQuery(queuePageAt(number, 0));
  const position = first?.is_reviewed ? await commands.nextInQueue(number, 0) : 0;
  return queueRoute(number, position ?? 0);
}

/** A queue of all `total` runs of a query. Asking twice resumes the first, unless their number has changed. */
export async function queueOf(query: string, total: number): Promise<string> {
  const begun = (await commands.queues()).find(
    ({ plan, ...queue }) => plan.query === query && !plan.blind && queue.total === total,
  );
  if (begun) return queueRoute(begun.number, begun.position);
  return startQueue({ query, order: "all", size: null, seed: 1, blind: false });
}
