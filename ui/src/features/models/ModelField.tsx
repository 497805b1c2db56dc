import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { commands, type Connection, type OfferedModel } from "../../api/bindings";
import { Problem } from "../../kit/Notice";
import { counted, duration, short, whole } from "../../viewer/format";
import { addressOf, hasAddress, type ModelChoice } from "./choice";

interface Props {
  choice: ModelChoice;
  note: ReactNode;
  isEmbedder: boolean;
  onChange: (model: string) => void;
}

export function ModelField({ choice, note, isEmbedder, onChange }: Props): ReactNode {
  const id = useId();
  const [filter, setFilter] = useState("");
  const address = addressOf(choice);
  const tested = isEmbedder ? null : choice.model.trim() || null;
  const list = useMutation({ mutationFn: () => commands.listModels(address, choice.api_key), gcTime: 0 });
  const test = useMutation({
    mutationFn: () => commands.testConnection(address, tested, choice.api_key),
    gcTime: 0,
  });
  const change = (model: string): void => {
    test.reset();
    onChange(model);
  };
  const error = list.error ?? test.error;
  return (
    <div className="model-line">
      <div className="field-name">
        <label htmlFor={id}>Model</label> {note}
      </div>
      <div className="row">
        <input
          id={id}
          className="input"
          name="model"
          required
          spellCheck={false}
          value={choice.model}
          onChange={({ target }) => {
            setFilter(target.value);
            change(target.value);
          }}
        />
        <button
          className="button"
          type="button"
          aria-expanded={list.isSuccess}
          disabled={!hasAddress(choice) || list.isPending}
          onClick={() => {
            setFilter("");
            test.reset();
            if (list.isSuccess) list.reset();
            else list.mutate();
          }}
        >
          {list.isPending ? "Listing…" : list.isSuccess ? "Hide list" : "List models"}
        </button>
        <button
          className="button"
          type="button"
          title={tested ? "Asks the model for one word, which costs a few tokens" : "Asks for the model list"}
          disabled={!hasAddress(choice) || test.isPending}
          onClick={() => {
            list.reset();
            test.mutate();
          }}
        >
          {test.isPending ? "Testing…" : "Test"}
        </button>
      </div>
      {list.data && (
        <Offers
          models={list.data}
          filter={filter}
          onPick={(model) => {
            list.reset();
            change(model);
            document.getElementById(id)?.focus();
          }}
        />
      )}
      {test.data && (
        <p className="connected small" role="status">
          <Check />
          <span className="wrap">{outcome(test.data, tested)}</span>
        </p>
      )}
      {error && <Problem error={error} />}
    </div>
  );
}

interface OffersProps {
  models: OfferedModel[];
  filter: string;
  onPick: (model: string) => void;
}

function Offers({ models, filter, onPick }: OffersProps): ReactNode {
  const shown = models.filter(({ id }) => id.toLowerCase().includes(filter.trim().toLowerCase()));
  if (shown.length === 0)
    return (
      <p className="small muted" role="status">
        {models.length === 0 ? "The server lists no models." : "No listed model has that in its name."}
      </p>
    );
  return (
    <ul className="model-offers" aria-label="Models offered">
      {shown.map(({ id, window }) => (
        <li key={id}>
          <button className="row" type="button" onClick={() => onPick(id)}>
            <span className="clip grow">{id}</span>
            {window !== null && <span className="small muted">{short(window)} tokens</span>}
          </button>
        </li>
      ))}
    </ul>
  );
}

function outcome({ host, model_count, reply }: Connection, asked: string | null): string {
  if (!reply) {
    const listed = model_count === null ? "answers" : `lists ${counted(model_count, "model")}`;
    return `${host} ${listed}. No model was called, so the key may be untested.`;
  }
  const other = reply.served_by && reply.served_by !== asked ? `, as ${reply.served_by}` : "";
  const window = reply.window === null ? "" : ` Its window is ${whole(reply.window)} tokens.`;
  return `${host} answered in ${duration(reply.seconds)}${other}.${window}`;
}
