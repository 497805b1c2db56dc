import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { type FormEvent, type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import type { QueueOrder } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Problem } from "../../kit/Notice";
import { Segmented } from "../../kit/Segmented";
import { useSettled } from "../../kit/useSettled";
import { counted } from "../../viewer/format";
import { isDrawn, ORDERS } from "./plan";
import { startQueue } from "./start";

const SAMPLE_SIZE = "100";
const LARGEST = 2 ** 31 - 1;

export function NewQueue({ initialQuery }: { initialQuery: string }): ReactNode {
  const navigate = useNavigate();
  const [query, setQuery] = useState(initialQuery);
  const [order, setOrder] = useState<QueueOrder>("all");
  // Null until the user types one, so that it can follow the order.
  const [typedSize, setSize] = useState<string | null>(null);
  const [seed, setSeed] = useState("1");
  const [blind, setBlind] = useState(false);
  const size = typedSize ?? (isDrawn(order) ? SAMPLE_SIZE : "");

  const matching = useQuery({
    ...read("runs", useSettled(query), { key: "sample", descending: false }, { offset: 0, limit: 1 }),
    placeholderData: keepPreviousData,
  });
  const total = matching.data?.total;
  const start = useMutation({
    mutationFn: async () => {
      const plan = {
        query: query.trim(),
        order,
        size: size ? Number(size) : null,
        seed: Number(seed),
        blind,
      };
      await navigate(await startQueue(plan));
    },
  });
  const submit = (event?: FormEvent): void => {
    event?.preventDefault();
    if (!start.isPending) start.mutate();
  };
  useActions([{ title: "Start the new queue", keys: ["Enter"], run: submit }]);
  const error = matching.error ?? start.error;
  return (
    <form className="new-queue fields" autoComplete="off" onSubmit={submit} onChange={() => start.reset()}>
      <h2>New queue</h2>
      <label>
        <span>
          Runs{" "}
          <small>
            {total !== undefined && `${counted(total, "run")} ${total === 1 ? "matches" : "match"}`}
          </small>
        </span>
        <input
          className="input"
          name="query"
          spellCheck={false}
          placeholder="All runs, or a query such as score:<1 depth:2"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      </label>
      <div className="stack">
        <Segmented<QueueOrder>
          label="Order"
          value={order}
          options={Object.entries(ORDERS).map(([order, { name }]) => [order as QueueOrder, name])}
          onChange={setOrder}
        />
        <p className="small muted order-meaning">{ORDERS[order].meaning}</p>
      </div>
      <div className="row">
        <label className="grow">
          At most
          <input
            className="input"
            name="size"
            type="number"
            min={1}
            max={LARGEST}
            placeholder="No limit"
            value={size}
            onChange={(event) => setSize(event.target.value)}
          />
        </label>
        <label className="grow">
          Seed
          <input
            className="input"
            name="seed"
            type="number"
            min={0}
            max={LARGEST}
            required
            disabled={!isDrawn(order) && !blind}
            value={seed}
            onChange={(event) => setSeed(event.target.value)}
          />
        </label>
      </div>
      <label className="blind-choice">
        <input
          type="checkbox"
          name="blind"
          checked={blind}
          onChange={(event) => setBlind(event.target.checked)}
        />
        <span>
          <b>Blind</b>
          <span className="small muted">
            Hides flags, other people's labels and the condition, and shuffles the chosen runs.
          </span>
        </span>
      </label>
      {error ? (
        <Problem error={error} />
      ) : (
        total === 0 && <p className="callout">No run matches. Leave out a word or a filter.</p>
      )}
      <button className="button primary" autoFocus disabled={total === 0 || start.isPending}>
        Review {total ? counted(Math.min(total, Number(size) || total), "run") : "the runs"} <kbd>Enter</kbd>
      </button>
    </form>
  );
}
