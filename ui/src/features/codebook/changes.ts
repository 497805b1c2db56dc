/** Changing the codebook. The study keeps the history, so undo outlives the window. */

import { toast } from "sonner";
import { refresh, report } from "../../api/backend";
import { type Code, type CodebookChange, type CodeDraft, commands, type Label } from "../../api/bindings";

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
  await refresh();
  toast(summary, { id: "codebook", duration: 8000, action: { label: "Undo (Z)", onClick: undoChange } });
  return code;
}

export function undoChange(): void {
  commands.undoCodebookChange().then(async (summary) => {
    await refresh();
    toast(`Undone: ${summary}`, { id: "codebook", action: undefined });
  }, report);
}

export function toggleRetired({ name, retired }: Code): void {
  changeCodebook({ kind: "edit", code: name, draft: { ...UNCHANGED, retired: !retired } }).catch(report);
}

export function togglePinned({ id, is_example }: Label): void {
  commands.setLabelExample(id, !is_example).then(refresh, report);
}
