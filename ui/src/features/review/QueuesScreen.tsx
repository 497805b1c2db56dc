import { useQuery } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate, useSearchParams } from "react-router";
import { commands, type Queue } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Dialog } from "../../kit/Dialog";
import { Failure, Loading } from "../../kit/Notice";
import { joined, whole } from "../../viewer/format";
import { countsRoute, queueRoute } from "../routes";
import { NewQueue } from "./NewQueue";
import { drawName } from "./plan";
import { BlindTag } from "./QueueBar";

const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

const resumeRoute = ({ number, position }: Queue): string => queueRoute(number, position);

export function QueuesScreen(): ReactNode {
  const navigate = useNavigate();
  const query = useSearchParams()[0].get("q") ?? "";
  const { data: queues, error } = useQuery(read("queues"));
  const [doomed, askToRemove] = useState<Queue | null>(null);
  const unfinished = queues?.find(({ reviewed, total }) => reviewed < total);
  useActions([
    unfinished && { title: "Resume the queue", keys: ["R"], run: () => navigate(resumeRoute(unfinished)) },
  ]);
  if (!queues) return error ? <Failure title="The queues could not be read" error={error} /> : <Loading />;
  return (
    <div className="queues">
      <NewQueue key={query} initialQuery={query} />
      <section className="stack">
        <h2>Queues</h2>
        {queues.length === 0 && (
          <p className="muted no-queues">
            None yet. A queue shows one run after another, each a key away from a label, and keeps your place.
            Choose its runs and start it.
          </p>
        )}
        <ul className="stack" aria-label="Queues">
          {queues.map((queue) => (
            <QueueCard
              key={queue.number}
              queue={queue}
              hasKey={queue === unfinished}
              onRemove={askToRemove}
            />
          ))}
        </ul>
      </section>
      {doomed && <RemoveDialog queue={doomed} onClose={() => askToRemove(null)} />}
    </div>
  );
}

interface CardProps {
  queue: Queue;
  hasKey: boolean;
  onRemove: (queue: Queue) => void;
}

function QueueCard({ queue, hasKey, onRemove }: CardProps): ReactNode {
  const { plan, reviewed, total } = queue;
  return (
    <li className="queue-card">
      <div className="row">
        <h3 className="clip" title={plan.query}>
          {plan.query || "All runs"}
        </h3>
        {plan.blind && <BlindTag />}
      </div>
      <div className="row queue-actions">
        <Link className="button" to={resumeRoute(queue)}>
          {reviewed < total ? "Resume" : "Open"} {hasKey && <kbd>R</kbd>}
        </Link>
        <Link className="button" to={countsRoute(`queue:${queue.number}`)}>
          Counts
        </Link>
        <button className="icon-button" title="Remove the queue" onClick={() => onRemove(queue)}>
          <Trash2 />
        </button>
      </div>
      <p className="small muted clip">
        {joined(`Queue ${queue.number}`, drawName(queue), day.format(new Date(queue.created)))}
      </p>
      <div className="row queue-progress">
        <progress className="grow" value={reviewed} max={total} />
        <span className="small muted number">
          {whole(reviewed)} of {whole(total)} reviewed
        </span>
      </div>
    </li>
  );
}

function RemoveDialog({ queue, onClose }: { queue: Queue; onClose: () => void }): ReactNode {
  const remove = (): void => void commands.removeQueue(queue.number).then(sync).then(onClose, report);
  return (
    <Dialog title="Remove this queue?" width={420} onClose={onClose}>
      <p className="muted">
        Its labels and marks stay, and its runs still count as reviewed, though no longer as a sample.
      </p>
      <div className="dialog-foot">
        <button className="button" onClick={onClose}>
          Keep it
        </button>
        <button className="button primary" data-autofocus onClick={remove}>
          Remove
        </button>
      </div>
    </Dialog>
  );
}
