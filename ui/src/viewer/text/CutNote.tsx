import { Scissors } from "lucide-react";
import type { ReactNode } from "react";
import type { OutputCut } from "../../api/bindings";

interface Props {
  cut: OutputCut;
  /** The length of the whole output. */
  total: number;
  /** Absent where the preview has the cut, or an exported page lacks it. */
  onShow: (() => void) | undefined;
}

/** What no model was shown of an output, with a bar of where that lies. */
export function CutNote({ cut, total, onShow }: Props): ReactNode {
  const share = (length: number): string => `${(100 * length) / total}%`;
  return (
    <p className="cut-note">
      <Scissors />
      <span className="grow">
        {cut.sentence}{" "}
        {onShow && (
          <button className="link" onClick={onShow}>
            Go to the cut
          </button>
        )}
      </span>
      {cut.reason && (
        <span className="cut-bar" aria-hidden>
          {cut.ranges.map(({ start, end }) => (
            <span key={start} style={{ left: share(start), width: share(end - start) }} />
          ))}
        </span>
      )}
    </p>
  );
}
