import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE = Number(process.env.FATHOM_TEST_PATIENCE ?? 60_000);

/** The first truthy value of `condition`, or null once `patience` is used up. Its errors pass through. */
export async function poll(condition, patience = PATIENCE) {
  const deadline = performance.now() + patience;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (performance.now() > deadline) return null;
    await sleep(25);
  }
}
