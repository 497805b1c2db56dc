import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useActions } from "../app/actions";
import { queries } from "../app/backend";
import { diffRoute, type PairPosition } from "../app/routes";
import { whole } from "../viewer/format";
import { CHANGES } from "./changes";

/** Moves through the list of pairs that a diff was opened from. */
export function PairStepper({ position }: { position: PairPosition }): ReactNode {
  const navigate = useNavigate();
  const { query, change, index } = position;
  const offset = Math.max(index - 1, 0);
  const { data } = useQuery(queries.pairs(query, change, { offset, limit: 3 }));
  const stepTo = (index: number): (() => unknown) | undefined => {
    const pair = data?.pairs[index - offset];
    return (
      pair && (() => navigate(diffRoute(pair.a.id, pair.b.id, { query, change, index }), { replace: true }))
    );
  };
  const [previous, next] = [stepTo(index - 1), stepTo(index + 1)];
  useActions([
    previous && { title: "Previous pair", keys: ["["], run: previous },
    next && { title: "Next pair", keys: ["]"], run: next },
  ]);
  if (!data) return null;
  return (
    <div className="stepper muted">
      <button className="icon-button" title="Previous pair ( [ )" disabled={!previous} onClick={previous}>
        <ChevronLeft />
      </button>
      Pair {whole(index + 1)} of {whole(data.total)} {change && CHANGES[change].which}
      <button className="icon-button" title="Next pair ( ] )" disabled={!next} onClick={next}>
        <ChevronRight />
      </button>
    </div>
  );
}
