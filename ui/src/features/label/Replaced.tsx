import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { commands, type ReplacedKind } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";

const setDismissed = (id: string, dismissed: boolean): Promise<void> =>
  commands.dismissReplacedText(id, dismissed).then(sync);

async function dismiss(id: string): Promise<void> {
  await setDismissed(id, true);
  toast("Dismissed", {
    action: { label: "Undo", onClick: () => void setDismissed(id, false).catch(report) },
  });
}

/** The versions of a note, a definition or a run's marks that lost in a merge. */
export function Replaced({ kind, subject }: { kind: ReplacedKind; subject: string }): ReactNode {
  const { data = [] } = useQuery(read("replacedTexts"));
  return data
    .filter((it) => it.kind === kind && it.subject === subject)
    .map(({ id, text }) => (
      <div key={id} className="replaced">
        <div className="row">
          <span className="small muted grow">Earlier {kind}, replaced in a merge</span>
          <button
            className="icon-button"
            title={`Dismiss this ${kind}`}
            onClick={() => dismiss(id).catch(report)}
          >
            <X />
          </button>
        </div>
        <p className="text">{text}</p>
      </div>
    ));
}
