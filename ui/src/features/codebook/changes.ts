/** Changing the codebook. The study keeps the history, so undo outlives the window. */

import { toast } from "sonner";
import { type Code, type CodebookChange, type CodeDraft, commands, type Label } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { forgetLoans } from "../label/keys";
import { codebookRoute } from "../routes";

export const UNCHANGED: CodeDraft = {
  name: null,
  title: null,
  definition: null,
  group: null,
  key: null,
  colour: null,
  retired: null,
};

export async function changeCodebook(change: CodebookChange): Promise<Code> {
  const { summary, code } = await commands.changeCodebook(change);
  await confirmChange(summary);
  return code;
}

/** After a change to many codes, the free keys are lent afresh. */
export async function confirmChange(summary: string, isToMany = false): Promise<void> {
  await sync();
  if (isToMany) forgetLoans();
  // On other screens, Z takes back a label.
  const label = location.hash.startsWith(`#${codebookRoute()}`) ? "Undo (Z)" : "Undo";
  toast(summary, { id: "codebook", duration: 8000, action: { label, onClick: undoChange } });
}

export function dropStartingCodes(): void {
  commands.dropStartingCodes().then((summary) => confirmChange(summary, true), report);
}

export function restoreStartingCodes(): void {
  commands.restoreStartingCodes().then((summary) => confirmChange(summary, true), report);
}

export function undoChange(): void {
  commands.undoCodebookChange().then(async (summary) => {
    await sync();
    toast(`Undone: ${summary}`, { id: "codebook", action: undefined });
  }, report);
}

export function toggleRetired({ name, retired }: Code): void {
  changeCodebook({ kind: "edit", code: name, draft: { ...UNCHANGED, retired: !retired } }).catch(report);
}

export function togglePinned({ id, is_example }: Label): void {
  commands.setLabelExample(id, !is_example).then(sync, report);
}
