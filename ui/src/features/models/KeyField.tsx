import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useId } from "react";
import { type Address, commands, type KeyStatus } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { Problem } from "../../kit/Notice";
import { useSettled } from "../../kit/useSettled";
import { hasAddress } from "./choice";

interface Props {
  address: Address;
  typed: string;
  mustKeep: boolean;
  onType: (key: string) => void;
}

export function KeyField({ address, typed, mustKeep, onType }: Props): ReactNode {
  const id = useId();
  const settled = { provider: useSettled(address.provider), base_url: useSettled(address.base_url) };
  const { data: status, error: refusal } = useQuery({
    ...read("keyStatus", settled),
    enabled: hasAddress(settled),
    gcTime: 0,
  });
  const { mutate, error, isPending, reset } = useMutation({
    mutationFn: (wish: "hold" | "save" | "forget") =>
      wish === "forget" ? commands.forgetKey(address) : commands.setKey(address, typed, wish === "save"),
    onSuccess: () => {
      onType("");
      return sync();
    },
    gcTime: 0,
  });
  const offer = (wish: "hold" | "save" | "forget", words: string): ReactNode => (
    <button className="button" type="button" disabled={isPending || !status} onClick={() => mutate(wish)}>
      {words}
    </button>
  );
  const isTyped = typed.trim() !== "";
  const typedNote = mustKeep ? "keep it, or it will not be used" : "used once, unless you keep it";
  return (
    <div className="model-line">
      <div className="field-name">
        <label htmlFor={id}>API key</label>{" "}
        <small className="key-source">{isTyped ? typedNote : status && origin(status)}</small>
      </div>
      <div className="row">
        <input
          id={id}
          className="input"
          name="key"
          type="password"
          autoComplete="off"
          placeholder={status?.source ? "Leave empty to use that key" : status?.required ? "Paste a key" : ""}
          value={typed}
          onChange={({ target }) => {
            reset();
            onType(target.value);
          }}
        />
        {isTyped && offer("hold", "Keep for now")}
        {isTyped && offer("save", "Save in keychain")}
        {!isTyped &&
          (status?.source === "process" || status?.source === "keychain") &&
          offer("forget", "Forget")}
      </div>
      {refusal && <p className="small muted">{messageOf(refusal)}</p>}
      {status?.required && !isTyped && status.keychain_problem && (
        <p className="small muted">{status.keychain_problem}</p>
      )}
      {error && <Problem error={error} />}
    </div>
  );
}

function origin({ source, variable, required, host }: KeyStatus): string {
  switch (source) {
    case "process":
      return `kept for ${host} until Fathom closes`;
    case "environment":
      return `from ${variable ?? "the environment"}`;
    case "keychain":
      return `from the keychain, for ${host}`;
    case null:
      if (!required) return `none is set, and ${host} may need none`;
      return `${host} needs one${variable ? `: paste it, or set ${variable}` : ""}`;
  }
}
