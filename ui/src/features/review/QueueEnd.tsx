import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import type { Queue } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { Notice } from "../../kit/Notice";
import { counted, whole } from "../../viewer/format";
import { countsRoute, reviewRoute } from "../routes";
import { countedBy } from "./plan";
import type { Moves } from "./useMoves";

export function QueueEnd({ queue, moves }: { queue: Queue; moves: Moves }): ReactNode {
  const { total, reviewed, plan } = queue;
  const navigate = useNavigate();
  const counts = countsRoute(countedBy(queue));
  const left = total - reviewed;
  useActions([{ title: "See the counts", keys: ["Enter"], run: () => navigate(counts) }]);
  const done = total === 1 ? "The run is reviewed" : `All ${whole(total)} runs are reviewed`;
  return (
    <Notice title={left > 0 ? `${whole(reviewed)} of ${counted(total, "run")} reviewed` : done}>
      <p>
        {left > 0 && "A run that you skipped counts neither for nor against a code. "}
        Counts shows how often each code occurs in each condition
        {plan.blind && ", which this queue kept from you"}.
      </p>
      <div className="row">
        <Link className="button primary" to={counts}>
          See the counts <kbd>Enter</kbd>
        </Link>
        {left > 0 && (
          <button className="button" onClick={moves.next}>
            Review the {left === 1 ? "last one" : `other ${whole(left)}`} <kbd>]</kbd>
          </button>
        )}
        <Link className="button" to={reviewRoute()}>
          Show the queues <kbd>Esc</kbd>
        </Link>
      </div>
    </Notice>
  );
}
