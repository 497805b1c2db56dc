import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { cache, report } from "../../api/backend";
import type { SavedStory } from "../../api/bindings";
import { storiesQuery, storyQuery } from "./queries";
import { storyRoute } from "./routes";

/** Makes a story and opens it in the editor. A second press while it works makes no second story. */
export function useOpenStory(): { open: (make: () => Promise<SavedStory>) => void; isMaking: boolean } {
  const navigate = useNavigate();
  const { mutate, isPending } = useMutation({
    mutationFn: (make: () => Promise<SavedStory>) => make(),
    onError: report,
  });
  const onSuccess = (saved: SavedStory): void => {
    cache.setQueryData(storyQuery(saved.id).queryKey, saved);
    void cache.invalidateQueries(storiesQuery());
    void navigate(storyRoute(saved.id));
  };
  return { open: (make) => void (isPending || mutate(make, { onSuccess })), isMaking: isPending };
}
