import type { Segment, Slide } from "../../../api/bindings";

const isSegments = (value: unknown): boolean => Array.isArray(value) && typeof value[0]?.marked === "boolean";

function changed(original: unknown, shown: unknown): [string, unknown][] {
  if (typeof original === "string" || isSegments(original)) {
    const key = JSON.stringify(original);
    return key === JSON.stringify(shown) ? [] : [[key, shown]];
  }
  if (typeof original !== "object" || typeof shown !== "object" || !original || !shown) return [];
  return Object.entries(original).flatMap(([name, value]) => changed(value, Reflect.get(shown, name)));
}

/** Gives any text or quote of `original` as it stands in `shown`. The editor keeps the original, so no blank is saved. */
export function blanker(original: Slide | undefined, shown: Slide | undefined) {
  const blanked = new Map(changed(original, shown));
  return <Text extends string | Segment[]>(text: Text): Text =>
    (blanked.get(JSON.stringify(text)) ?? text) as Text;
}
