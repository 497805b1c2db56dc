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

/** Binds the keys that read a run's flags and decide on them. */
export function useFlags(run: string, all: FlagView[], onOpen: (at: string | Span) => void): Flags {
  // A link to a flag's evidence names the flag, so that the keys decide on that one.
  const linked = (useLocation().state as { flag?: string } | null)?.flag;
  const [shown, setShown] = useState(linked ?? null);
  const current = currentFlag(all, shown);
  const show = (flag: FlagView): void => {
    setShown(flag.code);
    onOpen(flag.span ?? flag.step ?? END);
  };
  const round = firstOfEachCode(current ? openFlags(all) : all);
  const next = round[(round.findIndex(({ code }) => code === shown) + 1) % round.length];
  useActions([
    next && { title: "Go to the next flag's evidence", keys: ["L"], run: () => show(next) },
    // A blind queue has no flags here, and its keys must not reach those in the study.
    next && {
      title: current && "Accept the flag",
      keys: ["V"],
      run: () => decideCurrent(run, shown, "accept"),
    },
    next && {
      title: current && "Reject the flag",
      keys: ["⌫", "Delete"],
      run: () => decideCurrent(run, shown, "reject"),
    },
  ]);
  return { all, current, show };
}
