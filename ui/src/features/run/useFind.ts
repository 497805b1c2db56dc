import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { FindResults } from "../../api/bindings";
import { read } from "../../api/queries";
import { useSettled } from "../../kit/useSettled";
import type { Go } from "./usePosition";

export type Scope = "run" | "context";

export interface Find {
  /** Null while the bar is closed. Each new object asks for the focus. */
  opened: { scope: Scope } | null;
  needle: string;
  results: FindResults | undefined;
  error: unknown;
  index: number;
  open: (scope: Scope) => void;
  close: () => void;
  setNeedle: (needle: string) => void;
  step: (by: number) => void;
}

export function useFind(run: string, go: Go): Find {
  const [opened, setOpened] = useState<Find["opened"]>(null);
  const [needle, setNeedle] = useState("");
  const [index, setIndex] = useState(0);
  const settled = useSettled(needle);
  const only = opened?.scope === "context" ? "context" : null;
  const isActive = opened !== null && settled !== "";
  const { data, error } = useQuery({ ...read("find", run, settled, only), enabled: isActive });
  const results = isActive ? data : undefined;

  const first = results?.matches[0];
  useEffect(() => {
    setIndex(0);
    if (first) go(first);
  }, [first, go]);

  const step = (by: number): void => {
    const count = results?.matches.length ?? 0;
    const next = (index + by + count) % count;
    const match = results?.matches[next];
    if (!match) return;
    setIndex(next);
    go(match);
  };
  return {
    opened,
    needle,
    results,
    error,
    index,
    open: (scope) => setOpened({ scope }),
    close: () => setOpened(null),
    setNeedle,
    step,
  };
}
