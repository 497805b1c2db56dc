import type { Slide, Source } from "../../../api/bindings";

/** Every place in the study that a slide points at. */
export function sourcesOf(slide: Slide): Source[] {
  const within = (value: unknown): Source[] =>
    typeof value === "object" && value !== null
      ? Object.entries(value).flatMap(([name, it]) => (name === "source" && it ? [it as Source] : within(it)))
      : [];
  return within(slide.body);
}
