import { useNavigate } from "react-router";
import { toast } from "sonner";
import type { RerunRequest, RunSummary } from "../../api/bindings";
import { report } from "../../api/errors";
import { ENDINGS } from "../../viewer/format";
import { diffRoute, runRoute, runsRoute } from "../routes";
import { replayRoute } from "../stories/routes";
import { closeRerun, rerun, rerunJob } from "./rerunning";

/** Starts a re-run, follows it, and opens its result. It rejects only if the run never began. */
export function useStartRerun(): (original: RunSummary | null, request: RerunRequest) => Promise<void> {
  const navigate = useNavigate();
  return async (original, request) => {
    let liveRoute: string | null = null;
    const isWatching = (): boolean => location.hash.split("?")[0] === `#${liveRoute}`;
    const isReplaying = (): boolean =>
      original !== null && location.hash === `#${replayRoute(original.id, rerunJob.get()?.id ?? "")}`;
    const onStart = (id: string): void => void navigate((liveRoute = runRoute(id)));
    await rerun(original, request, onStart, async (stored) => {
      try {
        const run = await stored;
        // A run that was cut short has its reason at its end, and little to compare.
        const result =
          !original || ["error", "cancelled", "budget"].includes(run.ending)
            ? runRoute(run.id, "end")
            : diffRoute(original.id, run.id);
        if (liveRoute === null) closeRerun();
        if (original && isReplaying()) await navigate(replayRoute(original.id, run.id), { replace: true });
        else if (liveRoute === null || isWatching()) await navigate(result, { replace: liveRoute !== null });
        else
          toast(`The re-run ended: ${ENDINGS[run.ending].toLowerCase()}`, {
            duration: 20_000,
            action: { label: "Open", onClick: () => void navigate(result) },
          });
      } catch (error) {
        if (liveRoute === null) throw error;
        report(error);
        if (isWatching() || isReplaying())
          await navigate(original ? runRoute(original.id) : runsRoute(), { replace: true });
      }
    });
  };
}
