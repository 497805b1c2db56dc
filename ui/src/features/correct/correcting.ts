/** Making and undoing corrections. The study commits each before the screen confirms it. */

import { toast } from "sonner";
import { create } from "zustand";
import { commands, type CorrectionView, type NewCorrection, type RunView } from "../../api/bindings";
import { report } from "../../api/errors";
import { useActions } from "../../kit/actions";

/** One run, or all that match a query. */
export type Target = { view: RunView } | { query: string };
export type Aspect = "setting" | "pair" | "join";

/** `made` holds only what was made since the window opened, so that a stray key cannot undo older work. */
export const useCorrecting = create<{ asking: { target: Target; aspect: Aspect } | null; made: string[] }>(
  () => ({ asking: null, made: [] }),
);

export const openCorrection = (target: Target, aspect: Aspect = "setting"): void =>
  useCorrecting.setState({ asking: { target, aspect } });

export const closeCorrection = (): void => useCorrecting.setState({ asking: null });

export function useCorrectAction(target: Target | null): void {
  useActions([
    target && {
      title: `Correct ${"view" in target ? "this run's" : "these runs'"} settings, pair or join…`,
      keys: ["Shift C"],
      run: () => openCorrection(target),
    },
  ]);
}

function confirm({ id, summary }: CorrectionView, isUndone: boolean): void {
  useCorrecting.setState(({ made }) => ({
    made: isUndone ? made.filter((other) => other !== id) : [...made, id],
  }));
  toast(isUndone ? `Undone: ${summary}` : summary, {
    // One toast for all, so that an older Restore never lies under a newer Undo.
    id: "correction",
    duration: 12_000,
    action: {
      label: isUndone ? "Restore" : "Undo",
      onClick: (event) => {
        // The toast stays, to tell the outcome.
        event.preventDefault();
        setUndone(id, !isUndone);
      },
    },
  });
}

export const correct = async (correction: NewCorrection): Promise<void> =>
  confirm(await commands.correct(correction), false);

export function setUndone(id: string, isUndone: boolean): void {
  commands.setCorrectionUndone(id, isUndone).then((correction) => confirm(correction, isUndone), report);
}
