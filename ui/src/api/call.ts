/** The one function behind every command in `bindings.ts`. */

import type { CommandName } from "./bindings";
import { transport } from "./transport";

export interface Job<Progress> {
  id: string;
  onProgress(progress: Progress): void;
}

/** The jobs that this page waits for, by id. `events.ts` tells them what it hears. */
export const awaitedJobs = new Map<string, Job<unknown> & { hasStarted: boolean; end: () => void }>();

export async function call<T>(name: CommandName, args: object, job?: Job<never>): Promise<T> {
  if (!job) return transport.send(name, args) as Promise<T>;
  try {
    await new Promise<void>((end, refuse) => {
      const awaited = { ...job, hasStarted: false, end };
      awaitedJobs.set(job.id, awaited);
      transport.send(name, args, job.id).then(() => (awaited.hasStarted = true), refuse);
    });
  } finally {
    awaitedJobs.delete(job.id);
  }
  return call("job_result", { id: job.id });
}
