import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { commands, type Hiding, type PageSubject, type Secret, type Slide } from "../../api/bindings";
import { read, readWith } from "../../api/queries";

export const replayQuery = (runs: string[]) =>
  readWith(["makeSlide"], runs, () => commands.makeSlide({ kind: "replay", runs }));

/** One slide with its hidden text blanked, as if it were not hidden itself. Nothing in the study changes the answer. */
export const blankedQuery = (slide: Slide, hiding: Hiding, secrets: Secret[]) =>
  queryOptions({
    queryKey: [["presented"], slide, hiding, secrets],
    staleTime: "static",
    gcTime: 5000,
    placeholderData: keepPreviousData,
    queryFn: async () => {
      const story = { title: "", slides: [{ ...slide, hidden: false }], ...hiding, secrets };
      return { original: slide, shown: (await commands.presented(story)).slides[0] };
    },
  });

/** What an HTML file of `subject` would leave blank. */
export const reviewQuery = (subject: PageSubject, hiding: Hiding) =>
  queryOptions({ ...read("reviewPage", subject, hiding), placeholderData: keepPreviousData });
