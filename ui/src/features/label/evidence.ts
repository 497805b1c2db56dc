/** Marking a passage of the input as the evidence, for all runs of a sample. */

import { commands, type EvidencePassage } from "../../api/bindings";
import { selectedSpan } from "../../viewer/text/selection";
import { confirm, inTurn, say } from "./edits";

function setEvidence(run: string, passage: EvidencePassage, stands: boolean): void {
  void inTurn(async () => {
    await commands.markEvidence(run, passage, stands);
    const summary = stands ? "Marked as the evidence, for all runs of this sample" : "No longer the evidence";
    await confirm({ run, summary, undo: () => commands.markEvidence(run, passage, !stands) });
  });
}

/** Words that were selected in an output or a prompt stand for any place of the input that has them. */
export function markSelection(run: string): void {
  const selection = selectedSpan();
  if (!selection) return say("Select the passage first, in the input or wherever the run shows it");
  const { span, quote } = selection;
  getSelection()?.removeAllRanges();
  setEvidence(run, { quote, start: span.place.field === "context" ? span.start : null }, true);
}

export const unmarkEvidence = (run: string, quote: string): void =>
  setEvidence(run, { quote, start: null }, false);
