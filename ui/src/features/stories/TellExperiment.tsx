import type { ReactNode } from "react";
import { commands } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { useOpenStory } from "./useOpenStory";

/** Drafts the story of all the runs that `query` matches. */
export function TellExperiment({ query }: { query: string }): ReactNode {
  const { open, isMaking } = useOpenStory();
  const tell = (): void => open(() => commands.draftStory({ kind: "experiment", query }));
  useActions([{ title: "Tell the story of the experiment", run: tell }]);
  return (
    <button
      className="button"
      title="Draft slides of the question, the result and why runs failed"
      disabled={isMaking}
      onClick={tell}
    >
      Tell the story
    </button>
  );
}
