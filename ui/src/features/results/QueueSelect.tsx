import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { joined } from "../../viewer/format";
import { drawName } from "../review/plan";

const FILTER = /(?:^|\s)queue:(\d+)(?=\s|$)/;

/** Narrows the counts to one queue, by a filter in the query. */
export function QueueSelect(): ReactNode {
  const [parameters, setParameters] = useSearchParams();
  const { data: queues = [] } = useQuery(read("queues"));
  const query = parameters.get("q") ?? "";
  const chosen = Number(FILTER.exec(query)?.[1] ?? 0);
  const choose = (number: number): void => {
    const q = `${number ? `queue:${number}` : ""} ${query.replace(FILTER, "").trim()}`.trim();
    setParameters({ ...Object.fromEntries(parameters), q }, { replace: true });
  };
  useActions([
    queues.length > 0 && {
      title: "Count the next queue",
      keys: ["Q"],
      run: () => choose(queues[queues.findIndex(({ number }) => number === chosen) + 1]?.number ?? 0),
    },
  ]);
  return (
    queues.length > 0 && (
      <select
        className="input"
        aria-label="Which queue"
        value={chosen}
        onChange={(event) => choose(Number(event.target.value))}
      >
        <option value={0}>All runs</option>
        {queues.map((queue) => (
          <option key={queue.number} value={queue.number}>
            Queue {queue.number}: {joined(drawName(queue), queue.plan.query)}
          </option>
        ))}
      </select>
    )
  );
}
