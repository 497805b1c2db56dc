import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { commands, type SavedStory } from "../../../api/bindings";
import { messageOf, report } from "../../../api/errors";
import { storyOf, titleOf } from "../deck";
import type { Draft } from "../draft";
import { useOpenStory } from "../useOpenStory";

/** A save failed. The changes stay on the screen until the user says what becomes of them. */
export function Refusal({ draft, error }: { draft: Draft; error: unknown }): ReactNode {
  const { open } = useOpenStory();
  const reload = async (): Promise<void> => draft.reset(await commands.story(draft.id));
  const copy = async (): Promise<SavedStory> => {
    const saved = await commands.addStory({ ...storyOf(draft.deck), title: `${titleOf(draft.deck)} (copy)` });
    reload().catch(report);
    return saved;
  };
  return (
    <div className="callout wrong story-refusal" role="alert">
      <TriangleAlert />
      <p className="grow">{messageOf(error)}</p>
      <button className="link" onClick={() => draft.save()}>
        Try again
      </button>
      <button className="link" onClick={() => open(copy)}>
        Save mine as a copy
      </button>
      <button className="link" onClick={() => reload().catch(report)}>
        Discard mine
      </button>
    </div>
  );
}
