import { useDroppable } from "@dnd-kit/core";
import clsx from "clsx";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { counted, whole } from "../../viewer/format";
import { codeColour } from "../../viewer/tags";
import type { Pile } from "./columns";
import { ModelTag } from "./NoteList";

interface Props {
  pile: Pile;
  /** Its code's other runs are being looked for. */
  isSought: boolean;
  /** Makes a code of a group, or finds the rest of a code. */
  onAct: () => void;
  onUnfold: () => void;
  children: ReactNode;
}

function headingOf(pile: Pile, count: number): ReactNode {
  if (pile.is === "loose") return `Not sorted · ${whole(count)}`;
  if (pile.is === "group")
    return pile.group.model ? `${pile.group.title} · ${whole(count)}` : `These ${whole(count)} look alike`;
  return (
    <>
      {pile.code.key && <kbd className="code-key">{pile.code.key.toUpperCase()}</kbd>}{" "}
      <span className="code-title">{pile.code.title}</span> · {whole(count)}
    </>
  );
}

export function PileView({ pile, isSought, onAct, onUnfold, children }: Props): ReactNode {
  const { setNodeRef, isOver } = useDroppable({
    id: pile.key,
    data: { pile },
    disabled: pile.is === "group",
  });
  const definition = pile.is === "code" ? pile.code.definition : pile.is === "group" && pile.group.definition;
  return (
    <section
      ref={setNodeRef}
      className={clsx("pile", `of-${pile.is}`, isOver && "over", isSought && "sought")}
      style={pile.is === "code" ? { "--code": codeColour(pile.code) } : undefined}
    >
      <div className="row pile-head">
        <h2 className="grow">{headingOf(pile, pile.cards.length + pile.folded)}</h2>
        {pile.is !== "loose" && (
          <button className="link" onClick={onAct}>
            {pile.is === "group" ? "Make a code" : "Find the rest"}
          </button>
        )}
      </div>
      {pile.is === "group" && pile.group.model && (
        <p className="row small muted">
          Proposed by <ModelTag model={pile.group.model} />
        </p>
      )}
      {definition && <p className="muted wrap">{definition}</p>}
      {pile.cards.length > 0 ? (
        <ul className="stack">{children}</ul>
      ) : (
        <p className="muted">None is left here.</p>
      )}
      {pile.folded > 0 && (
        <button className="quiet" onClick={onUnfold}>
          Show {counted(pile.folded, "more note")}
        </button>
      )}
    </section>
  );
}

export const NEW_CODE = "new code";

/** A button, and a place to drop notes. */
export function NewCodePlace({ count, onClick }: { count: number; onClick: () => void }): ReactNode {
  const { setNodeRef, isOver } = useDroppable({ id: NEW_CODE });
  return (
    <button ref={setNodeRef} className={clsx("new-code", isOver && "over")} onClick={onClick}>
      <Plus />{" "}
      {count > 0 ? `A code for ${counted(count, "selected note")}` : "Drop a note here for a new code"}
    </button>
  );
}
