/** Changing the codebook. The study keeps the history, so undo outlives the window. */

import { toast } from "sonner";
import { type Code, type CodebookChange, type CodeDraft, commands, type Label } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";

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
  await sync();
  toast(summary, { id: "codebook", duration: 8000, action: { label: "Undo (Z)", onClick: undoChange } });
  return code;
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
