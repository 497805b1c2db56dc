import type { ReactNode } from "react";
import type { DiffView } from "../../api/bindings";
import type { Side } from "../DiffRow";
import { counted } from "../format";
import { DepthDot } from "../tags";
import { ReadingStrip } from "./ReadingStrip";
import type { Stretch } from "./words";

interface Props {
  view: DiffView;
  opened?: { side: Side; stretch: Stretch } | null;
  onOpen: (side: Side, stretch: Stretch) => void;
  /** Stands under the maps. */
  children?: ReactNode;
}

/** The two runs' reading maps, one above the other. */
export function DiffReadings({ view, opened, onOpen, children }: Props): ReactNode {
  if (!view.reading_a && !view.reading_b) return null;
  const map = (side: Side): ReactNode => {
    const reading = view[`reading_${side}`];
    return (
      <div className="diff-reading">
        <div className="row">
          <DepthDot run={view[side]} />
          <h3 className="clip">{view.diff[`name_${side}`]}</h3>
          <span className="small muted push">
            {reading ? counted(reading.characters, "character") : "Its log cannot tell what was read"}
          </span>
        </div>
        {reading && (
          <ReadingStrip
            reading={reading}
            opened={opened?.side === side ? opened.stretch : null}
            onOpen={(stretch) => onOpen(side, stretch)}
          />
        )}
      </div>
    );
  };
  return (
    <section className="diff-readings" aria-label="What each run read">
      {map("a")}
      {map("b")}
      {children}
    </section>
  );
}
