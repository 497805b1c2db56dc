import type { ReactNode } from "react";
import { create } from "zustand";
import type { RunView } from "../api/bindings";
import { Segmented } from "../kit/Segmented";
import { counted } from "./format";
import { ReadingStrip } from "./reading/ReadingStrip";
import type { Stretch } from "./reading/words";
import { Timeline } from "./Timeline";

export type Panel = "timeline" | "reading" | "tree";

/** The user's choice holds from run to run. */
const useChosen = create<{ panel: Panel | null }>(() => ({ panel: null }));

export const showPanel = (panel: Panel): void => useChosen.setState({ panel });

interface Props {
  view: RunView;
  /** The step or call being read. */
  current: string;
  onOpen: (path: string) => void;
  opened?: Stretch | null;
  onStretch?: (stretch: Stretch) => void;
  /** Who asked whom. */
  tree: ReactNode;
  /** Stands under the reading map. */
  children?: ReactNode;
}

/** The whole run at a glance: when its steps ran, what its models were shown, or who asked whom. */
export function RunPanels({ view, current, onOpen, opened, onStretch, tree, children }: Props): ReactNode {
  const { reading, timeline } = view;
  const chosen = useChosen((state) => state.panel);
  if (view.outline.length === 0) return null;
  const panels: [Panel, string][] = [["reading", "What was read"]];
  if (timeline) panels.unshift(["timeline", "Timeline"]);
  if (view.outline.some((row) => row.call_count > 0)) panels.push(["tree", "Who asked whom"]);
  const usual = timeline && (!reading || view.live) ? "timeline" : "reading";
  const panel = panels.find(([name]) => name === chosen)?.[0] ?? usual;
  const open = (stretch: Stretch): void => {
    onStretch?.(stretch);
    if (stretch.path !== null) onOpen(stretch.path);
  };
  return (
    <div className="run-panels">
      <div className="row">
        <Segmented label="The run at a glance" value={panel} options={panels} onChange={showPanel} />
        {panel === "reading" && !reading && <span className="small muted wrap">{view.why_unmapped}</span>}
        {panel === "reading" && reading && (
          <span className="small muted push clip">
            {counted(reading.characters, "character")}
            {onStretch && " · click a stretch to read it"}
          </span>
        )}
      </div>
      {panel === "timeline" && timeline && <Timeline timeline={timeline} current={current} onOpen={onOpen} />}
      {panel === "reading" && reading && (
        <>
          <ReadingStrip reading={reading} current={current} opened={opened} onOpen={open} />
          {children}
        </>
      )}
      {panel === "tree" && tree}
    </div>
  );
}
