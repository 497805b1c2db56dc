import { useMutation } from "@tanstack/react-query";
import type { FormEvent, ReactNode } from "react";
import type { Price } from "../../api/bindings";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { savePrice } from "./pricing";

interface Props {
  model: string;
  /** Null for a new one. */
  price: Price | null;
  onClose: () => void;
}

export function PriceDialog({ model, price, onClose }: Props): ReactNode {
  const { mutate, error, isPending } = useMutation({
    mutationFn: (entered: Price) => savePrice(entered, price),
    onSuccess: onClose,
  });
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const field = (name: string): string => String(form.get(name) ?? "").trim();
    mutate({
      model: field("model"),
      date: field("date"),
      input: Number(field("input")),
      cached_input: field("cached_input") ? Number(field("cached_input")) : null,
      output: Number(field("output")),
      note: field("note") || null,
      edited: true,
    });
  };
  const amount = (name: "input" | "cached_input" | "output", label: string): ReactNode => (
    <label>
      {label}
      <input
        className="input"
        name={name}
        type="number"
        min={0}
        step="any"
        required={name !== "cached_input"}
        placeholder={name === "cached_input" ? "Same as input" : undefined}
        data-autofocus={(name === "input" && model !== "") || undefined}
        defaultValue={price?.[name] ?? ""}
      />
    </label>
  );
  return (
    <Dialog title={price ? "Edit a price" : "Add a price"} onClose={onClose}>
      <form className="fields price-form" autoComplete="off" onSubmit={submit}>
        <p className="muted full">
          US dollars for a million tokens.{" "}
          {price && !price.edited && "Yours takes the place of the listed price of the same date."}
        </p>
        <label className="model">
          Model
          <input
            className="input"
            name="model"
            required
            spellCheck={false}
            data-autofocus={model === "" || undefined}
            defaultValue={model}
          />
        </label>
        <label>
          From
          <input
            className="input"
            name="date"
            placeholder="Today"
            title="Such as 2026-07-02"
            defaultValue={price?.date}
          />
        </label>
        {amount("input", "Input")}
        {amount("cached_input", "Cached input")}
        {amount("output", "Output")}
        <label className="full">
          Note
          <input
            className="input"
            name="note"
            placeholder="Where the price comes from"
            defaultValue={price?.note ?? ""}
          />
        </label>
        {error && (
          <div className="full">
            <Problem error={error} />
          </div>
        )}
        <div className="dialog-foot full">
          <button className="button" type="button" onClick={onClose}>
            Cancel
          </button>
          <button className="button primary" disabled={isPending}>
            Save
          </button>
        </div>
      </form>
    </Dialog>
  );
}
