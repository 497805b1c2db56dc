import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { commands, type Hiding, type PageSubject, type Secret, type Slide } from "../../api/bindings";

export const storiesQuery = () => queryOptions({ queryKey: ["stories"], queryFn: () => commands.stories() });

export const storyQuery = (id: string) =>
  queryOptions({ queryKey: ["story", id], queryFn: () => commands.story(id) });

/** It is filed under its last run, so a live re-run's replay is asked for again with each logged step. */
export const replayQuery = (runs: string[]) =>
  queryOptions({
    queryKey: ["run", runs.at(-1), "replay", runs],
    queryFn: () => commands.makeSlide({ kind: "replay", runs }),
  });

/** One slide with its hidden text blanked, as if it were not hidden itself. Nothing in the study changes the answer. */
export const blankedQuery = (slide: Slide, hiding: Hiding, secrets: Secret[]) =>
  queryOptions({
    queryKey: ["blanked", slide, hiding, secrets],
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
  queryOptions({
    queryKey: ["review", subject, hiding],
    placeholderData: keepPreviousData,
    queryFn: () => commands.reviewPage(subject, hiding),
  });
