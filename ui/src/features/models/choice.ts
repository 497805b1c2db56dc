/** A model and the way to reach it. All but the key is remembered between sessions. */

import { useState } from "react";
import type { Address } from "../../api/bindings";

export interface ModelChoice {
  provider: string | null;
  base_url: string | null;
  model: string;
  api_key: string | null;
}

/** An address may carry a key in its user, query or fragment part, so only the rest, and Azure’s version, is remembered. */
export function withoutSecrets(address: string): string {
  try {
    const { origin, pathname, protocol, searchParams } = new URL(address);
    const version = /^(\d{4}-\d\d-\d\d(-preview)?|v\d|preview|latest)$/.exec(
      searchParams.get("api-version") ?? "",
    );
    return protocol.startsWith("http")
      ? origin + pathname + (version ? `?api-version=${version[0]}` : "")
      : "";
  } catch {
    return "";
  }
}

export const addressOf = ({ provider, base_url }: Address): Address => ({
  provider,
  base_url: base_url?.trim() || null,
});

export const hasAddress = ({ provider, base_url }: Address): boolean => Boolean(provider || base_url?.trim());

export const isChosen = (choice: ModelChoice): boolean => hasAddress(choice) && choice.model.trim() !== "";

function server({ provider, base_url }: Address): string | null {
  try {
    return new URL(base_url ?? "").origin;
  } catch {
    return provider;
  }
}

/** A key that was typed for one server does not follow to another. */
export function movedTo(choice: ModelChoice, address: Address): ModelChoice {
  const isSame = server(choice) === null || server(choice) === server(address);
  return { ...choice, ...address, api_key: isSame ? choice.api_key : null };
}

const recall = (name: string): string | null => localStorage.getItem(name) || null;

/** Starts from the last choice made anywhere in the window, or else with `firstModel`. */
export function useModelChoice(firstModel = ""): [ModelChoice, (choice: ModelChoice) => void] {
  const [choice, setChoice] = useState<ModelChoice>(() => ({
    provider: recall("provider"),
    base_url: recall("endpoint"),
    model: recall("model") ?? firstModel,
    api_key: null,
  }));
  const choose = (next: ModelChoice): void => {
    localStorage.setItem("provider", next.provider ?? "");
    localStorage.setItem("endpoint", withoutSecrets(next.base_url ?? ""));
    if (next.model !== choice.model) localStorage.setItem("model", next.model.trim());
    setChoice(next);
  };
  return [choice, choose];
}
