import type { RunSummary } from "../../api/bindings";

/** With `words`, the run opens at their first match. */
export const runLink = (run: RunSummary, words = ""): string =>
  `#run-${run.id}${words && `?${new URLSearchParams({ q: words })}`}`;

export function readLink(hash: string): { link: string; words: string } {
  const [link = "", search] = hash.split("?");
  return { link, words: new URLSearchParams(search).get("q") ?? "" };
}
