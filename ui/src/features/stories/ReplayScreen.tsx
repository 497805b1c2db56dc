import { useQuery } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import type { SlideRequest } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading } from "../../kit/Notice";
import { joined, sampleName } from "../../viewer/format";
import { Replay } from "../../viewer/slides/Replay";
import { cancelRerun, rerunJob } from "../rerun/rerunning";
import { diffRoute, runRoute } from "../routes";
import { AddToStoryDialog } from "./adding/AddToStoryDialog";
import { replayQuery } from "./queries";

/** One run or two on their logged clock. The second may be a re-run that is under way. */
export function ReplayScreen(): ReactNode {
  const navigate = useNavigate();
  const { a = "", b } = useParams();
  const runs = b ? [a, b] : [a];
  const live = rerunJob.useJob((live) => (live && runs.includes(live.id) ? live : null));
  const { data: slide, error } = useQuery(replayQuery(runs));
  const { data: first } = useQuery(read("view", a));
  const [adding, add] = useState<SlideRequest | null>(null);
  const reading = live ? runRoute(live.id) : b ? diffRoute(a, b) : runRoute(a);
  const addReplay = (): void => add({ kind: "replay", runs });
  useActions([
    { keys: ["Esc"], run: () => navigate(reading) },
    live
      ? { title: "Cancel the re-run", keys: ["Mod ."], run: cancelRerun }
      : { title: "Add the replay to a story…", keys: ["Shift A"], run: addReplay },
  ]);
  if (slide?.body.kind !== "replay")
    return error ? <Failure title="This could not be replayed" error={error} /> : <Loading />;
  return (
    <div className="screen">
      <header className="screen-head">
        <div className="row">
          <h1 className="clip">
            {joined(live ? "The re-run, beside its original" : "Replay", first && sampleName(first.summary))}
          </h1>
          {live && (
            <span className="row muted grow" role="status">
              <LoaderCircle className="spin" />
              <span className="clip">{live.isCancelling ? "Cancelling" : live.activity}</span>
            </span>
          )}
          <Link className="button push" to={reading}>
            Read the {b && !live ? "diff" : "run"} <kbd>Esc</kbd>
          </Link>
          <button className="button" onClick={live ? cancelRerun : addReplay}>
            {live ? "Cancel the re-run" : "Add to story…"}
          </button>
        </div>
      </header>
      <div className="replay-screen">
        <Replay key={runs.join()} tracks={slide.body.tracks} live={!!live} />
      </div>
      {adding && <AddToStoryDialog request={adding} onClose={() => add(null)} />}
    </div>
  );
}
