import { useQuery } from "@tanstack/react-query";
import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Price } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { HeldList } from "../../kit/HeldList";
import { ListHead } from "../../kit/ListHead";
import { Failure, Loading } from "../../kit/Notice";
import { counted } from "../../viewer/format";
import { conditionsIn } from "../compare/queries";
import { PriceDialog } from "./PriceDialog";
import { isSameLine, removePrice } from "./pricing";

const rate = (dollars: number): string =>
  `$${dollars.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 8 })}`;

export function PricesScreen(): ReactNode {
  const { data: prices, error } = useQuery(read("prices"));
  const { data: overview, isPending } = useQuery(read("overview", ""));
  const [editing, setEditing] = useState<{ model: string; price: Price | null } | null>(null);
  const add = (model: string): void => setEditing({ model, price: null });
  useActions([{ title: "Add a price…", keys: ["N"], run: () => add("") }]);

  if (error) return <Failure title="The prices could not be listed" error={error} />;
  if (!prices || isPending) return <Loading />;
  const spendings = conditionsIn(overview).map(({ totals }) => totals.spending);
  const unpriced = [...new Set(spendings.flatMap((spending) => spending.unpriced_models))].sort();
  const used = spendings.flatMap((spending) => spending.prices);
  const lines = prices
    .map((price) => ({ price, isUsed: used.some((other) => isSameLine(price, other)) }))
    .sort(
      (one, other) =>
        Number(other.price.edited) - Number(one.price.edited) || Number(other.isUsed) - Number(one.isUsed),
    );
  return (
    <div className="screen">
      <div className="row list-intro">
        <p className="muted grow">
          US dollars for a million tokens. A run with no logged cost is estimated at the latest price up to
          its day, or else the first after it.
        </p>
        <button className="button" onClick={() => add("")}>
          Add a price <kbd>N</kbd>
        </button>
      </div>
      {unpriced.length > 0 && (
        <section className="unpriced">
          <h2>{counted(unpriced.length, "model in this study has", "models in this study have")} no price</h2>
          <div>
            {unpriced.map((model) => (
              <button
                key={model}
                className="button"
                title={`Add a price for ${model}`}
                onClick={() => add(model)}
              >
                <Plus />
                <span className="clip">{model}</span>
              </button>
            ))}
          </div>
        </section>
      )}
      <HeldList
        label="Prices"
        identity="prices"
        items={lines}
        rowHeight={32}
        rowClass="price-row"
        header={
          <ListHead rowClass="price-row" names={["Model", "From", "Input", "Cached", "Output", "Note", ""]} />
        }
        cells={(line) => <Cells {...line} />}
        onOpen={({ price }) => setEditing({ model: price.model, price })}
        actions={[
          {
            title: "Remove this price",
            keys: ["Delete", "Backspace"],
            run: ({ price }) => removePrice(price),
          },
        ]}
      />
      <div className="screen-foot">
        <span>
          <kbd>Enter</kbd> edit
        </span>
        <span>
          <kbd>Delete</kbd> remove a price of yours
        </span>
      </div>
      {editing && <PriceDialog {...editing} onClose={() => setEditing(null)} />}
    </div>
  );
}

function Cells({ price, isUsed }: { price: Price; isUsed: boolean }): ReactNode {
  return (
    <>
      <div role="gridcell" className="row">
        <span className="clip" title={price.model}>
          {price.model}
        </span>
        {price.edited && <span className="tag label">Yours</span>}
        {isUsed && <span className="tag">In use</span>}
      </div>
      <div role="gridcell" className="muted">
        {price.date}
      </div>
      <div role="gridcell">{rate(price.input)}</div>
      <div role="gridcell">
        {price.cached_input === null ? <span className="muted">as input</span> : rate(price.cached_input)}
      </div>
      <div role="gridcell">{rate(price.output)}</div>
      <div role="gridcell" className="clip muted" title={price.note ?? undefined}>
        {price.note}
      </div>
      <div role="gridcell" className="row">
        {price.edited && (
          <button
            className="icon-button"
            tabIndex={-1}
            aria-label="Remove this price"
            title="Remove (Delete)"
            onClick={(event) => {
              event.stopPropagation();
              removePrice(price);
            }}
          >
            <Trash2 />
          </button>
        )}
      </div>
    </>
  );
}
