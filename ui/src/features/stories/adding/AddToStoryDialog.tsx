import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { toast } from "sonner";
import { commands, type SlideRequest } from "../../../api/bindings";
import { read } from "../../../api/queries";
import { Dialog } from "../../../kit/Dialog";
import { Loading, Problem } from "../../../kit/Notice";
import { counted } from "../../../viewer/format";
import { insert, titleOf } from "../deck";
import type { Draft } from "../draft";
import { draftOf } from "../drafts";
import { storyRoute } from "../routes";
import { Chooser } from "./Chooser";

/** The slide goes after the one last looked at. With no `id`, it starts a story. */
async function addSlide(request: SlideRequest, id: string | null): Promise<Draft> {
  const slide = await commands.makeSlide(request);
  const saved = await (id
    ? commands.story(id)
    : commands.addStory({ title: "", slides: [], hidden_text: [] }));
  const draft = draftOf(saved);
  draft.hear(saved);
  draft.edit(insert(slide));
  return draft;
}

export function AddToStoryDialog({
  request,
  onClose,
}: {
  request: SlideRequest;
  onClose: () => void;
}): ReactNode {
  const navigate = useNavigate();
  const { data: stories, error: listError } = useQuery(read("stories"));
  const { mutate, error, isPending } = useMutation({
    mutationFn: (id: string | null) => addSlide(request, id),
    onSuccess: async (draft) => {
      onClose();
      if (!(await draft.save())) return;
      toast(`Added as slide ${draft.deck.at + 1} of “${titleOf(draft.deck)}”`, {
        duration: 8000,
        action: { label: "Open", onClick: () => void navigate(storyRoute(draft.id)) },
      });
    },
  });
  const to = (id: string | null) => (): void => void (isPending || mutate(id));
  const choices = stories?.map((story) => ({
    key: story.id,
    name: titleOf(story),
    detail: counted(story.slide_count, "slide"),
    choose: to(story.id),
  }));
  return (
    <Dialog title={`Add the ${request.kind} to a story`} onClose={onClose}>
      {choices && (
        <Chooser
          label="Find a story"
          choices={[...choices, { key: "new", name: "A new story", choose: to(null) }]}
        />
      )}
      {!choices && !listError && <Loading />}
      {(error ?? listError) && <Problem error={error ?? listError} />}
    </Dialog>
  );
}
