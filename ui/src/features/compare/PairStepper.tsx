import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link, useNavigate } from "react-router";
import { readWith } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { setCursor } from "../../kit/PagedList";
import { whole } from "../../viewer/format";
import { diffRoute, pairListRoute, type PairPosition } from "../routes";
import { CHANGES } from "./changes";
import { identityOf, kindOf, loadPairs, PAIR_COMMANDS } from "./pairs";

/** Moves through the list of pairs that a diff was opened from. */
export function PairStepper({ position }: { position: PairPosition }): ReactNode {
  const navigate = useNavigate();
  const { index } = position;
  const [identity, kind] = [identityOf(position), kindOf(position)];
  const offset = Math.max(index - 1, 0);
  const { data } = useQuery(
    readWith(PAIR_COMMANDS, [{ ...position, index: offset }], () =>
      loadPairs(position, { offset, limit: 3 }),
    ),
  );
  useEffect(() => void setCursor(identity, index), [identity, index]);
  const stepTo = (index: number): (() => unknown) | undefined => {
    const { a, b } = data?.rows[index - offset] ?? {};
    if (!a || !b) return undefined;
    return () => navigate(diffRoute(a.run.id, b.run.id, { ...position, index }), { replace: true });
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
      <Link to={pairListRoute(position)} title="Back to the list (Esc)">
        Pair {whole(index + 1)} of {whole(data.total)} {kind && CHANGES[kind].which}
      </Link>
      <button className="icon-button" title="Next pair ( ] )" disabled={!next} onClick={next}>
        <ChevronRight />
      </button>
    </div>
  );
}
