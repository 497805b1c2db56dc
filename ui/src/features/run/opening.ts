/** The calls behind a run's first screen, made together so that it is drawn once. */

import { useQuery } from "@tanstack/react-query";
import { cache, read, readWith } from "../../api/queries";
import { firstSteps } from "./stretch";

/** After this, each part of the screen is shown as it arrives. */
const PATIENCE_MILLISECONDS = 200;

/** Any failure is left for the screen to report. */
export async function loadFirstScreen(id: string, options: { gcTime?: number } = {}): Promise<void> {
  const loadSteps = async (): Promise<void> => {
    const { outline } = await cache.ensureQueryData({ ...read("view", id), ...options });
    await cache.ensureQueryData({ ...read("steps", id, firstSteps(outline)), ...options });
  };
  await Promise.allSettled([loadSteps(), cache.ensureQueryData({ ...read("reviewOf", id), ...options })]);
}

export function useIsOpening(id: string): boolean {
  const wait = async (): Promise<null> => {
    await Promise.race([loadFirstScreen(id), new Promise((done) => setTimeout(done, PATIENCE_MILLISECONDS))]);
    return null;
  };
  return useQuery(readWith([], ["opening", id], wait)).isPending;
}
