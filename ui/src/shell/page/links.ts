import type { RunSummary } from "../../api/bindings";

export const runLink = (run: RunSummary): string => `#run-${run.id}`;
