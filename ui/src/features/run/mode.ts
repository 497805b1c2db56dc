/** Where a run is shown: on its own, in a review queue, or in a blind one. */
export type Mode = "reading" | "queue" | "blind";
