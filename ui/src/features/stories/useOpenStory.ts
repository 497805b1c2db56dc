import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import type { SavedStory } from "../../api/bindings";
import { report } from "../../api/errors";
import { cache, read } from "../../api/queries";
import { storyRoute } from "./routes";

/** Makes a story and opens it in the editor. A second press while it works makes no second story. */
export function useOpenStory(): { open: (make: () => Promise<SavedStory>) => void; isMaking: boolean } {
  const navigate = useNavigate();
  const { mutate, isPending } = useMutation({
    mutationFn: (make: () => Promise<SavedStory>) => make(),
    onError: report,
  });
  const onSuccess = (saved: SavedStory): void => {
    cache.setQueryData(read("story", saved.id).queryKey, saved);
    void navigate(storyRoute(saved.id));
  };
  return { open: (make) => void (isPending || mutate(make, { onSuccess })), isMaking: isPending };
}
