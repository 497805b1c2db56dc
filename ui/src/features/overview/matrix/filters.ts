import type { Columns } from "../../../api/bindings";

export interface Filter {
  only: Columns | null;
  name: string;
  /** What to say when it leaves no sample. */
  none: string;
}

export const FILTERS: Filter[] = [
  { only: null, name: "All", none: "There are no samples." },
  { only: "changed", name: "Changed", none: "No sample scores differently from its baseline." },
  { only: "missed", name: "Missed", none: "No scored sample was missed under any condition." },
  { only: "highlighted", name: "Highlighted", none: "No sample is highlighted." },
];
