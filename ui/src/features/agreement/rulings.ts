/** Settling disagreements, and undoing that. */

import { toast } from "sonner";
import { commands, type Dispute } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { runName } from "../../viewer/format";

/** Each disagreement as it stood before a ruling. */
const history: Dispute[] = [];
/** A ruling moves its row away, so a key pressed before the list has caught up would hit the wrong one. */
let isBusy = false;

function write({ run, code }: Dispute, applies: boolean | null, then: () => void): void {
  if (isBusy) return;
  isBusy = true;
  commands
    .mark(run.id, { kind: "ruling", code, applies: applies ?? false }, applies !== null)
    .then(sync)
    .then(then, report)
    .finally(() => (isBusy = false));
}

function describe({ run, code }: Dispute, applies: boolean | null): string {
  const state = applies === null ? "is unsettled again" : applies ? "applies" : "is absent";
  return `${runName(run)}: ${code} ${state}`;
}

/** Null takes the ruling back. */
export function rule(dispute: Dispute, applies: boolean | null): void {
  if (applies === dispute.ruling) return;
  write(dispute, applies, () => {
    history.push(dispute);
    toast(describe(dispute, applies), {
      id: "ruling",
      duration: 6000,
      action: { label: "Undo (Z)", onClick: undoRuling },
    });
  });
}

export function undoRuling(): void {
  const before = history.at(-1);
  if (!before) return void toast("Nothing to undo", { id: "ruling", action: undefined });
  write(before, before.ruling, () => {
    history.pop();
    toast(describe(before, before.ruling), { id: "ruling", action: undefined });
  });
}
