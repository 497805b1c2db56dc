import * as Menu from "@radix-ui/react-dropdown-menu";
import clsx from "clsx";
import { ChevronDown, ChevronUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { commands, type ConditionView, type GroupView, type Overview } from "../../api/bindings";
import { percent } from "../../viewer/amounts";
import { counted, joined, settingName, UNKNOWN, whole } from "../../viewer/format";
import { firstRows, tablesOf } from "../overview/conditions/tables";
import { runsRoute } from "../routes";
import { useChange } from "./changing";

const ROWS_AT_FIRST = 40;

/** The counts and scores by which users can tell that these are their own figures. */
export function FoundConditions({ overview }: { overview: Overview }): ReactNode {
  const [isExpanded, setExpanded] = useState(false);
  const { groups } = overview;
  const all = groups.flatMap((group) => group.conditions);
  const [only] = groups.length === 1 ? groups : [];
  return (
    <section className="panel stack found-conditions" aria-label="Conditions">
      <div className="row">
        <h2>Conditions</h2>
        {only && only.title !== "Other runs" && <span className="muted clip">{only.title}</span>}
      </div>
      <Table groups={isExpanded ? groups : firstRows(groups, ROWS_AT_FIRST)} all={groups} />
      {all.length > ROWS_AT_FIRST && (
        <button className="quiet" aria-expanded={isExpanded} onClick={() => setExpanded(!isExpanded)}>
          {isExpanded ? <ChevronUp /> : <ChevronDown />}
          {isExpanded ? "Fewer conditions" : counted(all.length - ROWS_AT_FIRST, "more condition")}
        </button>
      )}
      {all.some(({ totals }) => totals.own_scored > 0) && (
        <p className="small muted">
          <span className="ours">Dashed scores</span> include runs that Fathom scored, as they have no score
          of their own.
        </p>
      )}
      <Repeats overview={overview} />
    </section>
  );
}

function Table({ groups, all }: Record<"groups" | "all", GroupView[]>): ReactNode {
  // Groups with different factors still share one table, so that their figures line up.
  const factors = tablesOf(all).length === 1 ? (all[0]?.factors.map(({ title }) => title) ?? []) : [];
  const names = factors.length > 0 ? factors : ["Name"];
  const hasSteps = all.some((group) => group.conditions.some(({ totals }) => totals.with_steps > 0));
  const amounts = hasSteps ? ["Runs", "With steps", "Score"] : ["Runs", "Score"];
  return (
    <div className="import-scroll">
      <table className="import-table">
        <thead>
          <tr>
            {[...names, ...amounts].map((name, at) => (
              <th
                key={at}
                scope="col"
                className={clsx(at >= names.length ? "number" : at === names.length - 1 && "widest")}
              >
                {name}
              </th>
            ))}
          </tr>
        </thead>
        {groups.map((group) => (
          <tbody key={group.number}>
            {all.length > 1 && (
              <tr>
                <th className="import-group" scope="rowgroup" colSpan={names.length + amounts.length}>
                  {group.title}
                </th>
              </tr>
            )}
            {group.conditions.map((condition) => (
              <Row key={condition.id} condition={condition} factors={factors.length} hasSteps={hasSteps} />
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}

interface RowProps {
  condition: ConditionView;
  /** With none, its label names it. */
  factors: number;
  hasSteps: boolean;
}

function Row({ condition, factors, hasSteps }: RowProps): ReactNode {
  const { label, title, values, is_rerun: isRerun, query, totals } = condition;
  const isTitled = isRerun || factors === 0;
  const unscored = totals.scored > 0 ? totals.runs - totals.scored : 0;
  const scoring = joined(
    `${whole(totals.scored)} of ${counted(totals.runs, "run")} scored`,
    totals.own_scored > 0 && `${whole(totals.own_scored)} by Fathom`,
  );
  return (
    <tr>
      {(isTitled ? [label] : values).map((text, at) => (
        <th
          key={at}
          scope="row"
          colSpan={isTitled ? Math.max(factors, 1) : undefined}
          className={clsx(!text && "muted")}
        >
          {text ?? UNKNOWN}
        </th>
      ))}
      <td className="number">
        <Link className="link" title={`Show the runs of ${title}`} to={runsRoute(query)}>
          {whole(totals.runs)}
        </Link>
      </td>
      {hasSteps && <td className="number">{totals.with_steps > 0 ? whole(totals.with_steps) : UNKNOWN}</td>}
      <td className="number" title={scoring}>
        {unscored > 0 && <span className="small muted">{whole(totals.scored)} scored · </span>}
        <b className={clsx(totals.own_scored > 0 && "ours")}>{percent(totals.score?.mean)}</b>
      </td>
    </tr>
  );
}

function Repeats({ overview: { groups, keys } }: { overview: Overview }): ReactNode {
  const { mutate } = useChange(([setting, are_repeats]: [string, boolean]) =>
    commands.answerQuestion({ kind: "repeats", setting, are_repeats }),
  );
  const factors = [...new Map(groups.flatMap((group) => group.factors).map((it) => [it.name, it])).values()];
  return (
    <>
      {keys
        .filter((key) => key.are_repeats)
        .map(({ name }) => (
          <p key={name} className="small muted">
            Runs that differ only in {settingName(name).toLowerCase()} count as repeats.{" "}
            <button className="link" onClick={() => mutate([name, false])}>
              They are conditions
            </button>
          </p>
        ))}
      {factors.length > 0 && (
        <p className="small muted">
          Are some of these only tries of one condition?{" "}
          <Menu.Root modal={false}>
            <Menu.Trigger className="link">Count them as repeats…</Menu.Trigger>
            <Menu.Portal>
              <Menu.Content className="menu" align="start" sideOffset={4}>
                {factors.map(({ name, title }) => (
                  <Menu.Item key={name} onSelect={() => mutate([name, true])}>
                    Runs that differ only in {title.toLowerCase()}
                  </Menu.Item>
                ))}
              </Menu.Content>
            </Menu.Portal>
          </Menu.Root>
        </p>
      )}
    </>
  );
}
