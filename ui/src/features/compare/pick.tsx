/** Two ways from a run to a diff: to its partner, or by picking any two. */

import { Square, SquareCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation, useNavigate } from "react-router";
import { toast } from "sonner";
import { create } from "zustand";
import type { RunSummary } from "../../api/bindings";
import { report } from "../../api/errors";
import { cache, read } from "../../api/queries";
import { runName } from "../../viewer/format";
import { DepthDot } from "../../viewer/tags";
import { diffRoute, orderedDiffRoute } from "../routes";

const usePicked = create<{ run: RunSummary | null }>(() => ({ run: null }));

function usePick(): (run: RunSummary) => void {
  const navigate = useNavigate();
  return (run) => {
    const first = usePicked.getState().run;
    usePicked.setState({ run: first ? null : run });
    if (first && first.id !== run.id) void navigate(diffRoute(first.id, run.id));
  };
}

export function useRunActions(): { title: string; keys: string[]; run: (run: RunSummary) => unknown }[] {
  const navigate = useNavigate();
  const from = useLocation().pathname;
  const diffWithPartner = async (run: RunSummary): Promise<void> => {
    const { partner } = await cache.ensureQueryData(read("view", run.id));
    if (partner) await navigate(orderedDiffRoute(run, partner), { state: { from, run: run.id } });
    else toast("This sample has no run at another depth. Press M here and on any other run to diff the two.");
  };
  return [
    {
      title: "Diff this run with its partner",
      keys: ["D"],
      run: (run) => diffWithPartner(run).catch(report),
    },
    { title: "Pick this run for a diff", keys: ["M"], run: usePick() },
  ];
}

/** Made once, so that React passes over them when a table of runs changes. */
const [PICKED, UNPICKED] = [<SquareCheck />, <Square />];

export function PickButton({ run }: { run: RunSummary }): ReactNode {
  const isPicked = usePicked((picked) => picked.run?.id === run.id);
  const pick = usePick();
  return (
    <button
      className="pick"
      tabIndex={-1}
      aria-pressed={isPicked}
      title="Pick for a diff (M)"
      onClick={(event) => {
        event.stopPropagation();
        pick(run);
      }}
    >
      {isPicked ? PICKED : UNPICKED}
    </button>
  );
}

export function PickedRun(): ReactNode {
  const { run } = usePicked();
  if (!run) return null;
  return (
    <div role="status">
      <div className="row">
        <DepthDot run={run} />
        <h3 className="clip grow">{runName(run)}</h3>
        <button className="link" onClick={() => usePicked.setState({ run: null })}>
          Cancel
        </button>
      </div>
      <span className="muted">
        Pick another run with <kbd>M</kbd> to diff the two.
      </span>
    </div>
  );
}
