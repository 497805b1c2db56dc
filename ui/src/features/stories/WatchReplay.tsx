import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useActions } from "../../kit/actions";
import { rerunJob } from "../rerun/rerunning";
import { replayRoute } from "./routes";

/** Opens the re-run that is under way in the replay, beside its original. */
export function WatchReplay(): ReactNode {
  const navigate = useNavigate();
  const route = rerunJob.useJob((live) => live?.original && replayRoute(live.original.id, live.id));
  const watch = (): unknown => route && navigate(route, { replace: true });
  useActions([!!route && { title: "Watch the re-run as a replay", keys: ["Shift P"], run: watch }]);
  if (!route) return null;
  return (
    <button className="button" title="Shift P" onClick={watch}>
      <Play /> Watch as a replay
    </button>
  );
}
