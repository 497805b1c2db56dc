import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useCallback } from "react";
import { Link, useNavigate, useParams } from "react-router";
import type { Queue } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { undo } from "../label/edits";
import { markReviewed } from "../label/judging";
import { reviewRoute } from "../routes";
import { OpenRun } from "../run/RunScreen";
import { PAGE, queuePageAt } from "./queries";
import { QueueBar } from "./QueueBar";
import { QueueEnd } from "./QueueEnd";
import { useMoves } from "./useMoves";

export function QueueScreen(): ReactNode {
  const { number, place } = useParams();
  const { data: queues, error } = useQuery(read("queues"));
  if (!queues) return error ? <Failure title="The queue could not be read" error={error} /> : <Loading />;
  const queue = queues.find((queue) => String(queue.number) === number);
  if (!queue) {
    return (
      <Notice title="This queue is no longer in the study">
        <p>Its labels are kept. Resume another queue, or start a new one.</p>
        <Link className="button" to={reviewRoute()}>
          Show the queues
        </Link>
      </Notice>
    );
  }
  const position = Number(place) - 1;
  const isAtRun = Number.isInteger(position) && position >= 0 && position < queue.total;
  return <Reviewing key={queue.number} queue={queue} position={isAtRun ? position : null} />;
}

function Reviewing({ queue, position }: { queue: Queue; position: number | null }): ReactNode {
  const navigate = useNavigate();
  const { data: page, error } = useQuery(queuePageAt(queue.number, position ?? queue.total - 1));
  const run = position === null ? undefined : page?.[position % PAGE]?.run;
  const moves = useMoves(queue, position, run);
  const nothingFound = (): void => {
    if (!run) return;
    markReviewed(run);
    moves.next();
  };
  const leave = useCallback(() => void navigate(reviewRoute()), [navigate]);
  useActions([
    !!run && { title: "Reviewed, nothing found", keys: ["0"], run: nothingFound },
    { title: "Go to the next unreviewed run", keys: ["]"], run: moves.next },
    { title: "Go back to the run before", keys: ["["], run: moves.back },
    { keys: ["←"], run: () => moves.to((position ?? queue.total) - 1) },
    position !== null && { keys: ["→"], run: () => moves.to(position + 1) },
    position === null && { keys: ["Z", "Mod Z"], run: undo },
    position === null && { keys: ["Esc"], run: leave },
  ]);

  const content = (): ReactNode => {
    if (position === null) return <QueueEnd queue={queue} moves={moves} />;
    if (run) return <OpenRun id={run} mode={queue.plan.blind ? "blind" : "queue"} onLeave={leave} />;
    return error ? <Failure title="The queue could not be read" error={error} /> : <Loading />;
  };
  return (
    <div className="screen queue" aria-busy={moves.isMoving}>
      <QueueBar queue={queue} position={position} page={page ?? []} moves={moves} onNothing={nothingFound} />
      {content()}
    </div>
  );
}
