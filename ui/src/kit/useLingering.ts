import { useLayoutEffect } from "react";
import { holdKeysFor } from "./typeahead";
import { useSettled } from "./useSettled";

const LINGER_MILLISECONDS = 300;

/**
 * Whether a screen that is out of date should still be shown. A quick answer then replaces it with no blank frame
 * between. Keys wait meanwhile.
 */
export function useLingering(isOutdated: boolean): boolean {
  const isLate = useSettled(isOutdated, LINGER_MILLISECONDS);
  const lingers = isOutdated && !isLate;
  useLayoutEffect(() => {
    if (!lingers) return;
    let release = (): void => {};
    holdKeysFor(new Promise<void>((resolve) => (release = resolve)));
    return release;
  }, [lingers]);
  return lingers;
}
