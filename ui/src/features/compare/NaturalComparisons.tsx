import { useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { whole } from "../../viewer/format";
import { compareRoute } from "../routes";
import { SideDot } from "./SideDot";

const MOST_COMMANDS = 8;

interface Props {
  query: string;
  /** It has the screen to itself. */
  isAlone?: boolean;
}

/** Each condition against its baseline, those with the most changed samples first. */
export function NaturalComparisons({ query, isAlone }: Props): ReactNode {
  const navigate = useNavigate();
  const { data: overview } = useQuery(read("overview", query));

  const all = (overview?.groups ?? [])
    .flatMap((group) =>
      group.conditions.flatMap(({ change, ...condition }) => {
        if (!change) return [];
        const baseline = group.conditions.find(({ query }) => query === change.baseline_query);
        return {
          group,
          condition,
          change,
          baseline,
          route: compareRoute(change.baseline_query, condition.query),
        };
      }),
    )
    .sort((one, other) => other.change.broke + other.change.fixed - (one.change.broke + one.change.fixed));

  useActions(
    all.slice(0, MOST_COMMANDS).map(({ condition, change, route }) => ({
      title: `Compare ${change.baseline_label} with ${condition.title}`,
      run: () => navigate(route),
    })),
  );
  if (all.length === 0) return null;
  return (
    <nav className={isAlone ? "natural whole" : "natural"} aria-label="Conditions against their baselines">
      {all.map(({ group, condition, change, baseline, route }) => (
        <Link key={condition.id} to={route} title={`${group.title}\n${change.summary}`}>
          <span className="row">
            <SideDot colour={baseline?.colour ?? null} />
            <b className="wrap">{change.baseline_brief}</b>
            <ArrowRight className="faint" />
            <SideDot colour={condition.colour} />
            <b className="wrap">{condition.label}</b>
          </span>
          <span className="row small muted">
            <span className="clip grow">{group.title}</span>
            <span className="number">
              {change.pairs === 0
                ? "no scored pair"
                : `${whole(change.broke)} broke, ${whole(change.fixed)} fixed`}
            </span>
          </span>
        </Link>
      ))}
    </nav>
  );
}
