import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { commands } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { useOpenStory } from "./useOpenStory";

/** `place` is among the findings of the overview's query. The key tells the selected one. */
export function TellFinding({ place, isSelected }: { place: number; isSelected: boolean }): ReactNode {
  const query = useSearchParams()[0].get("q") ?? "";
  const { open, isMaking } = useOpenStory();
  const tell = (): void => open(() => commands.draftStory({ kind: "finding", query, place }));
  useActions([isSelected && { title: "Tell the story of this finding", keys: ["Shift T"], run: tell }]);
  return (
    <button className="link" disabled={isMaking} onClick={tell}>
      Tell the story
    </button>
  );
}
