import { useQuery } from "@tanstack/react-query";
import { ArrowLeftRight, ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { scopeOf } from "../import/demo";
import { compareRoute, pairsRoute } from "../routes";
import { conditionsIn } from "./queries";
import { SideDialog } from "./SideDialog";
import { SideDot } from "./SideDot";

type Side = "a" | "b";

const ROLES = { a: "baseline", b: "side to compare" };

/** Each side is a query; an empty one has yet to be chosen. */
export function SidePickers(sides: Record<Side, string>): ReactNode {
  const navigate = useNavigate();
  const { data: overview } = useQuery(read("overview", scopeOf(sides.a, sides.b)));
  const [choosing, setChoosing] = useState<Side | null>(null);
  const { data: comparison } = useQuery({
    ...read("comparison", sides.a, sides.b),
    enabled: !!sides.a && !!sides.b,
  });
  const isEmpty = !sides.a && !sides.b;
  const swap = (): void => void navigate(compareRoute(sides.b, sides.a), { replace: true });
  useActions([
    { title: "Choose the baseline…", keys: ["A"], run: () => setChoosing("a") },
    { title: "Choose the side to compare…", keys: ["B"], run: () => setChoosing("b") },
    !isEmpty && { title: "Swap sides", keys: ["S"], run: swap },
    !isEmpty && { title: "Show all comparisons", keys: ["Esc"], run: () => navigate(pairsRoute()) },
  ]);

  const choose = (side: Side, query: string): void => {
    const [a, b] = side === "a" ? [query, sides.b] : [sides.a, query];
    setChoosing(!a ? "a" : !b ? "b" : null);
    void navigate(compareRoute(a, b));
  };
  const picker = (side: Side): ReactNode => {
    const query = sides[side];
    const condition = conditionsIn(overview).find((condition) => condition.query === query);
    // A list of ids says nothing, so several conditions go by what sets them apart.
    const [isByCondition, rest] = /^condition:[^\s"]+(?: (.*))?$/.exec(query) ?? [];
    const name = condition?.title ?? (isByCondition && comparison?.[side].name);
    return (
      <button
        className="button side-picker"
        data-picker={side}
        title={condition?.title ?? query}
        aria-haspopup="dialog"
        onClick={() => setChoosing(side)}
      >
        <kbd>{side.toUpperCase()}</kbd>
        {condition && <SideDot colour={condition.colour} />}
        <span className={name ? "wrap grow" : "clip grow"}>
          {name ? (
            <>
              {name} {rest && <code className="muted">{rest}</code>}
            </>
          ) : query ? (
            <code>{query}</code>
          ) : (
            <span className="muted">Choose a {ROLES[side]}</span>
          )}
        </span>
        <ChevronDown />
      </button>
    );
  };
  return (
    <div className="row side-pickers">
      {picker("a")}
      <button
        className="icon-button"
        aria-label="Swap sides"
        title="Swap sides (S)"
        disabled={isEmpty}
        onClick={swap}
      >
        <ArrowLeftRight />
      </button>
      {picker("b")}
      {!isEmpty && (
        <Link className="quiet push" to={pairsRoute()}>
          All comparisons <kbd>Esc</kbd>
        </Link>
      )}
      {choosing && (
        <SideDialog
          key={choosing}
          title={`Choose the ${ROLES[choosing]}`}
          current={sides[choosing]}
          other={sides[choosing === "a" ? "b" : "a"]}
          onChoose={(query) => choose(choosing, query)}
          onClose={() => setChoosing(null)}
        />
      )}
    </div>
  );
}
