import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { commands, type Hiding, type PageSubject } from "../../api/bindings";
import { saveFile } from "../../platform/files";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { counted } from "../../viewer/format";
import { Blanks } from "./Blanks";
import { HideInput } from "./HideInput";
import { hideText, type HidingChange } from "./hiding";
import { reviewQuery } from "./queries";

const OF_RUNS = "Labels, notes, file names, your own fields and most settings.";
const CONTENTS: Record<PageSubject["kind"], { holds: string; leavesOut: string }> = {
  story: {
    holds: "The slides, as an audience sees them.",
    leavesOut: "Speaker notes, hidden slides and the rest of the logs.",
  },
  runs: { holds: "Every step of the run.", leavesOut: OF_RUNS },
  diff: {
    holds: "The diff and every step of both runs.",
    leavesOut: OF_RUNS,
  },
};

interface Props {
  subject: PageSubject;
  /** What the file's name is made from. */
  name: string;
  hiding: Hiding;
  onHiding: (change: HidingChange) => void;
  onClose: () => void;
}

export function ExportDialog({ subject: given, name, hiding, onHiding, onClose }: Props): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const subject: PageSubject = given.kind === "story" ? given : { ...given, whole_texts: isWhole };
  const { holds, leavesOut } = CONTENTS[subject.kind];
  const review = useQuery(reviewQuery(subject, hiding));
  const blanks = review.data?.blanks;
  const places = blanks?.reduce((sum, it) => sum + (it.is_restored ? 0 : it.places), 0);
  const { mutate, error, isPending } = useMutation({
    mutationFn: async () => {
      const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["story"];
      const saved = await saveFile(
        {
          title: "Export as one HTML file",
          name: `${words.slice(0, 8).join("-")}.html`,
          filter: { name: "HTML", extensions: ["html"] },
        },
        (path) => commands.exportPage(subject, hiding, path),
      );
      if (!saved) return;
      toast.success(`Saved ${saved.name}`);
      onClose();
    },
  });
  return (
    <Dialog title="Export as one HTML file" width={600} onClose={onClose}>
      <p className="muted">It opens in any browser, with no network and without Fathom.</p>
      <dl className="export-contents">
        <dt>Holds</dt>
        <dd>{holds}</dd>
        {subject.kind !== "story" && (
          <>
            <dt>Long texts</dt>
            <dd>
              <label className="choice">
                <input type="checkbox" checked={isWhole} onChange={() => setWhole(!isWhole)} />
                Hold them whole, the context too, up to 20 MB
              </label>
              <p className="small muted" role="status">
                {review.data &&
                  (review.data.cut_texts > 0
                    ? `The page cuts ${counted(review.data.cut_texts, "text")} short, and says where.`
                    : "No text is cut.")}
              </p>
            </dd>
          </>
        )}
        <dt>Leaves out</dt>
        <dd>{leavesOut}</dd>
      </dl>
      <section className="export-blanks" aria-label="Blanked" aria-busy={review.isFetching}>
        <h3>Blanked {!!places && <span className="muted">in {counted(places, "place")}</span>}</h3>
        {blanks ? (
          <Blanks blanks={blanks} onChange={onHiding} />
        ) : (
          !review.error && <p className="blanks muted">Looking for keys, private addresses and paths…</p>
        )}
        <HideInput
          placeholder="Hide more: type a name or any text, and press Enter"
          onHide={(text) => onHiding(hideText(text))}
        />
      </section>
      {(error ?? review.error) && <Problem error={error ?? review.error} />}
      <div className="dialog-foot">
        <button className="button" onClick={onClose}>
          Cancel
        </button>
        <button className="button primary" data-autofocus onClick={() => isPending || mutate()}>
          {isPending ? "Saving…" : "Save…"}
        </button>
      </div>
    </Dialog>
  );
}
