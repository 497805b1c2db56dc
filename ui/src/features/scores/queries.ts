import { address, scoresRoute } from "../routes";

/** Stands for the runs with no dataset in an address, where an empty value would be dropped. */
export const NO_DATASET = "(none)";

/** `shown` are the scorers ticked for comparison. */
export const datasetScoresRoute = (query: string, dataset: string | null, shown: string[] = []): string =>
  address(scoresRoute(), { q: query, dataset: dataset ?? NO_DATASET, shown: shown.join(",") });
