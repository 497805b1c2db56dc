import clsx from "clsx";
import type { ReactNode } from "react";
import type { Totals } from "../../api/bindings";
import { percent } from "../../viewer/amounts";
import { counted, joined, whole } from "../../viewer/format";

/** A mean that says whose scores it holds. */
export function MeanScore({ totals }: { totals: Totals }): ReactNode {
  const { runs, scored, own_scored, verdicts, logged_score, score } = totals;
  const scoring = joined(
    `${whole(scored)} of ${counted(runs, "run")} scored`,
    own_scored > 0 && `${whole(own_scored)} by Fathom`,
    verdicts > 0 && `${whole(verdicts)} by a reviewer's verdict`,
    logged_score !== null && `${percent(logged_score)} as logged`,
  );
  return (
    <span className={clsx(own_scored + verdicts > 0 && "not-as-logged")} title={scoring}>
      {percent(score?.mean)}
    </span>
  );
}
