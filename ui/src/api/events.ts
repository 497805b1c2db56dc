/** The one stream of events from Rust: which topics changed, and how jobs are going. */

import { create } from "zustand";
import { commands, type Event, type Topic } from "./bindings";
import { awaitedJobs } from "./call";
import { hasCode, noteDamage } from "./errors";
import { refetchAll, refetchTopics } from "./queries";
import { NO_TOKEN, transport } from "./transport";

const RECONNECT_MILLISECONDS = 2000;

export const useConnection = create<"open" | "lost" | "no-token">(() => "open");

/** The last revision of the study whose changes were passed on to the cache. */
let seen: number | null = null;
let refetching: Promise<unknown> = Promise.resolve();

function noteChanges({ revision, topics }: { revision: number; topics: Topic[] }): void {
  if (seen !== null && revision <= seen) return;
  seen = revision;
  refetching = Promise.all([refetching, refetchTopics(topics)]).then(() => {});
}

function hear(event: Event): void {
  if (event.kind === "changed") noteChanges(event);
  else if (event.kind === "progress") awaitedJobs.get(event.job)?.onProgress(event.progress);
  else awaitedJobs.get(event.job)?.end();
}

/** Resolves when the screen shows every change made so far. Only code that must wait for that needs to call it. */
export async function sync(): Promise<void> {
  await commands.changesSince(seen).then(noteChanges, noteDamage);
  await refetching;
}

/** Resolves after the first attempt. A connection that fails or is lost is tried again until it is back. */
export async function connect(): Promise<void> {
  try {
    await transport.listen(hear, () => void connect());
  } catch {
    // A browser does not say why a WebSocket failed.
    const refusal = await commands.changesSince(null).catch((error: unknown) => error);
    useConnection.setState(hasCode(refusal, NO_TOKEN.code) ? "no-token" : "lost");
    return void setTimeout(connect, RECONNECT_MILLISECONDS);
  }
  // With another token it is another server, and perhaps another study.
  if (useConnection.getState() === "no-token") return location.reload();
  useConnection.setState("open");
  seen = null;
  await sync();
  void Promise.allSettled([refetchAll(), endMissedJobs()]);
}

/** Those that ended while the connection was lost. */
async function endMissedJobs(): Promise<void> {
  const started = [...awaitedJobs.values()].filter((job) => job.hasStarted);
  if (started.length === 0) return;
  const running = await commands.jobs();
  for (const job of started) if (!running.some(({ id }) => id === job.id)) job.end();
}
