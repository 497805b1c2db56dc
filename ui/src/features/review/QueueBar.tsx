import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChevronRight, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Queue, QueueRun } from "../../api/bindings";
import { read } from "../../api/queries";
import { whole } from "../../viewer/format";
import { reviewRoute } from "../routes";
import { recheckOf } from "./plan";
import { pageStart } from "./queries";
import type { Moves } from "./useMoves";

interface Props {
  queue: Queue;
  position: number | null;
  /** The runs around `position`. */
  page: QueueRun[];
  moves: Moves;
  onNothing: () => void;
}

export function BlindTag(): ReactNode {
  return (
    <span className="tag" title="Flags, other people's labels and marks, and the condition are hidden">
      <EyeOff /> Blind
    </span>
  );
}

/** The codes that the user's earlier review of a run lacked. */
function LookFor({ run }: { run: string }): ReactNode {
  const names = useQuery(read("reviewOf", run)).data?.recheck ?? [];
  const { data: codes } = useQuery(read("codebook"));
  const titles = names.map((name) => codes?.find((code) => code.name === name)?.title ?? name).join(", ");
  return (
    <p className="small clip look-for" title={titles}>
      {titles && <span className="muted">Look for: </span>}
      {titles}
    </p>
  );
}

export function QueueBar({ queue, position, page, moves, onNothing }: Props): ReactNode {
  const { total, reviewed } = queue;
  const first = pageStart(position ?? total - 1);
  const again = position !== null && recheckOf(queue) ? page[position - first] : undefined;
  return (
    <div className="queue-bar row">
      <Link className="quiet" to={reviewRoute()} title="Esc">
        Queues <ChevronRight />
      </Link>
      <h2 className="number">
        {position === null ? "End" : `Run ${whole(position + 1)} of ${whole(total)}`}
      </h2>
      {queue.plan.blind && <BlindTag />}
      {again && <LookFor run={again.run} />}
      <div className="ticks" role="group" aria-label="Runs of the queue">
        {page.map(({ is_reviewed }, index) => (
          <button
            key={first + index}
            className={clsx(is_reviewed && "reviewed")}
            aria-current={first + index === position}
            tabIndex={-1}
            title={`Run ${whole(first + index + 1)}, ${is_reviewed ? "reviewed" : "not reviewed"}`}
            onClick={() => moves.to(first + index)}
          />
        ))}
      </div>
      <output className="small muted number">{whole(reviewed)} reviewed</output>
      <button className="button" onClick={moves.back}>
        Back <kbd>[</kbd>
      </button>
      <button className="button" disabled={position === null} onClick={onNothing}>
        {recheckOf(queue) ? "Nothing more" : "Nothing found"} <kbd>0</kbd>
      </button>
      <button
        className="button primary"
        disabled={position === null && reviewed === total}
        onClick={moves.next}
      >
        Next <kbd>]</kbd>
      </button>
    </div>
  );
}
