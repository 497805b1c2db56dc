import { useState } from "react";
import { useLocation } from "react-router";
import type { FlagView, Span } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { END } from "../../viewer/paths";
import { decideCurrent } from "./judging";
import { currentFlag, firstOfEachCode, openFlags } from "./review";

export interface Flags {
  all: FlagView[];
  /** The one that the keys decide on. */
  current: FlagView | undefined;
  show: (flag: FlagView) => void;
}

/** Binds the keys that read a run's flags and decide on them. They begin with its `cause`. */
export function useFlags(
  run: string,
  all: FlagView[],
  cause: string | null,
  onOpen: (at: string | Span) => void,
): Flags {
  // A link to a flag's evidence names the flag, so that the keys decide on that one.
  const linked = (useLocation().state as { flag?: string } | null)?.flag;
  const [shown, setShown] = useState(linked ?? null);
  const chosen = openFlags(all).some(({ code }) => code === shown) ? shown : cause;
  const current = currentFlag(all, chosen);
  const show = (flag: FlagView): void => {
    setShown(flag.code);
    onOpen(flag.span ?? flag.step ?? END);
  };
  const round = firstOfEachCode(current ? openFlags(all) : all);
  const at = round.findIndex(({ code }) => code === shown);
  const next = (at < 0 && current) || round[(at + 1) % round.length];
  useActions([
    next && { title: "Go to the next flag's evidence", keys: ["L"], run: () => show(next) },
    // A blind queue has no flags here, and its keys must not reach those in the study.
    next && {
      title: current && "Accept the flag",
      keys: ["V"],
      run: () => decideCurrent(run, chosen, "accept"),
    },
    next && {
      title: current && "Reject the flag",
      keys: ["⌫", "Delete"],
      run: () => decideCurrent(run, chosen, "reject"),
    },
  ]);
  return { all, current, show };
}
