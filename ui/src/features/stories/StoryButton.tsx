import * as Menu from "@radix-ui/react-dropdown-menu";
import { ChevronDown, Download, ListPlus, Play, Quote } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { commands, type RunSummary, type SlideRequest } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { runName, sampleName } from "../../viewer/format";
import { isPath, isStep, parentOf } from "../../viewer/paths";
import { selectedSpan } from "../../viewer/text/selection";
import { ActionMenu } from "./ActionMenu";
import { AddToStoryDialog } from "./adding/AddToStoryDialog";
import { ExportDialog } from "./ExportDialog";
import { NO_HIDING } from "./hiding";
import { replayRoute } from "./routes";
import { useOpenStory } from "./useOpenStory";
import { useSelected } from "./useSelected";

interface Props {
  runs: [RunSummary] | [RunSummary, RunSummary];
  /** Where the reader is. */
  at: { run: string; section: string | null };
}

/** The ways from a run or a diff to an audience. */
export function StoryButton({ runs, at: { run, section } }: Props): ReactNode {
  const navigate = useNavigate();
  const { open, isMaking } = useOpenStory();
  const [adding, add] = useState<SlideRequest | null>(null);
  const [isExporting, setExporting] = useState(false);
  const [hiding, setHiding] = useState(NO_HIDING);
  const [a, b] = runs;
  // In a diff, a selection does not say which run it is of.
  const span = useSelected(() => (b ? undefined : selectedSpan()?.span));
  const step = !section || !isPath(section) ? null : isStep(section) ? section : parentOf(section);

  const tell = (): void =>
    open(() => commands.draftStory(b ? { kind: "pair", a: a.id, b: b.id } : { kind: "run", run: a.id }));
  const addition: SlideRequest | null = span
    ? { kind: "quote", run, span }
    : step
      ? { kind: "step", run, step }
      : null;
  const more = [
    runs.some(({ step_count }) => step_count > 0) && {
      title: b ? "Replay both runs" : "Replay the run",
      keys: ["Shift P"],
      icon: <Play />,
      run: () => navigate(replayRoute(...runs.map(({ id }) => id))),
    },
    addition && {
      title: `Add ${span ? "the selection" : `step ${step}`} to a story…`,
      keys: ["Shift A"],
      icon: <ListPlus />,
      run: () => add(addition),
    },
    {
      title: "Export as one HTML file…",
      keys: ["Shift X"],
      icon: <Download />,
      run: () => setExporting(true),
    },
  ].filter((action) => !!action);
  useActions([{ title: "Tell the story", keys: ["Shift T"], run: tell }, ...more]);

  return (
    <div className="split-button">
      {span ? (
        <button
          className="button offered"
          title="Quote the selection on a slide (Shift A)"
          // A press must not clear the selection that it is about to quote.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => add(addition)}
        >
          <Quote /> Add to story
        </button>
      ) : (
        <button
          className="button"
          title="Draft slides in plain words (Shift T)"
          disabled={isMaking}
          onClick={tell}
        >
          Tell the story
        </button>
      )}
      <Menu.Root modal={false}>
        <Menu.Trigger className="button" aria-label="Replay, add to a story or export">
          <ChevronDown />
        </Menu.Trigger>
        <ActionMenu actions={more} />
      </Menu.Root>
      {adding && <AddToStoryDialog request={adding} onClose={() => add(null)} />}
      {isExporting && (
        <ExportDialog
          subject={b ? { kind: "diff", a: a.id, b: b.id } : { kind: "runs", query: `run:${a.id}` }}
          name={b ? `${sampleName(a)} diff` : runName(a)}
          hiding={hiding}
          onHiding={setHiding}
          onClose={() => setExporting(false)}
        />
      )}
    </div>
  );
}
