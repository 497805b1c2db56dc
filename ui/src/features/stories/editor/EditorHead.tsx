import { Check, Download, Play, Redo2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { useStore } from "zustand";
import { useActions } from "../../../kit/actions";
import { keyLabel } from "../../../kit/keys";
import { useSettled } from "../../../kit/useSettled";
import { changeHiding, titleOf } from "../deck";
import type { Draft } from "../draft";
import { ExportDialog } from "../ExportDialog";
import { storyRoute } from "../routes";
import { Refusal } from "./Refusal";

export function EditorHead({ draft }: { draft: Draft }): ReactNode {
  const navigate = useNavigate();
  const { deck, past, future, isSaved, refusal } = useStore(draft.store);
  const [isExporting, setExporting] = useState(false);
  // Most saves are over before the word could be read.
  const isSlow = !useSettled(isSaved) && !isSaved;
  const isEmpty = deck.cards.every(({ slide }) => slide.hidden);
  const presentFrom = (place: number) => (): unknown =>
    navigate(storyRoute(draft.id, place + 1), { replace: true });
  // The file is written from the study.
  const startExport = async (): Promise<void> => setExporting(await draft.save());
  useActions([
    { title: "Undo", keys: ["Z", "Mod Z"], repeats: true, run: () => draft.undo() },
    { title: "Redo", keys: ["Y", "Mod Shift Z", "Mod Y"], repeats: true, run: () => draft.redo() },
    !isEmpty && { title: "Present from the start", keys: ["P"], run: presentFrom(0) },
    !isEmpty && { title: "Present from this slide", keys: ["Shift P"], run: presentFrom(deck.at) },
    !isEmpty && { title: "Export as one HTML file…", keys: ["Shift X"], run: startExport },
  ]);
  return (
    <header className="screen-head story-head">
      <div className="row">
        <input
          className="story-title grow"
          aria-label="Title"
          placeholder="Untitled story"
          value={deck.title}
          onChange={({ target: { value } }) => draft.edit((it) => ({ ...it, title: value }), "title")}
        />
        <span className="quiet story-saved" role="status">
          {refusal ? (
            "Not saved"
          ) : isSlow ? (
            "Saving…"
          ) : (
            <>
              <Check /> Saved
            </>
          )}
        </span>
        <button
          className="icon-button"
          title={keyLabel("Undo (Mod Z)")}
          disabled={!past.length}
          onClick={() => draft.undo()}
        >
          <Undo2 />
        </button>
        <button
          className="icon-button"
          title={keyLabel("Redo (Mod Shift Z)")}
          disabled={!future.length}
          onClick={() => draft.redo()}
        >
          <Redo2 />
        </button>
        <button className="button" title="Shift X" disabled={isEmpty} onClick={startExport}>
          <Download /> Export…
        </button>
        <button className="button" title="Shift P" disabled={isEmpty} onClick={presentFrom(deck.at)}>
          Present from here
        </button>
        <button className="button primary" disabled={isEmpty} onClick={presentFrom(0)}>
          <Play /> Present <kbd>P</kbd>
        </button>
      </div>
      {refusal !== null && <Refusal draft={draft} error={refusal} />}
      {isExporting && (
        <ExportDialog
          subject={{ kind: "story", id: draft.id }}
          name={titleOf(deck)}
          hiding={deck.hiding}
          onHiding={(change) => draft.edit(changeHiding(change))}
          onClose={() => setExporting(false)}
        />
      )}
    </header>
  );
}
