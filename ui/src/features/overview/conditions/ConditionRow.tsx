import clsx from "clsx";
import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { ConditionChange, ConditionView, GroupView } from "../../../api/bindings";
import { interval, percent, pValue, signedPoints, tokens } from "../../../viewer/amounts";
import { counted, duration, joined, lostTo, TOKEN_BASES, UNKNOWN, whole } from "../../../viewer/format";
import { conditionColour } from "../../../viewer/tags";
import { compareRoute, runsRoute } from "../../routes";
import { MeanScore } from "../../scores/MeanScore";
import { ConditionDot } from "../ConditionDot";
import type { Columns } from "./tables";

interface Props {
  group: GroupView;
  condition: ConditionView;
  columns: Columns;
  /** Makes it its group's baseline. */
  onChoose: () => void;
}

export function ConditionRow({ group, condition, columns, onChoose }: Props): ReactNode {
  const { id, label, query, totals, change, is_rerun } = condition;
  const { spending } = totals;
  const isChosen = group.chosen_baseline === id;
  const isBaseline = isChosen || group.conditions.some((other) => other.change?.baseline_query === query);
  return (
    <tr className="condition-row">
      <Names group={group} condition={condition} hasName={columns.name} />
      <td className="amount">
        {lostTo(totals.lost) && (
          <span className="small muted" title={`Lost: ${lostTo(totals.lost)}`}>
            {whole(totals.lost.to_limits + totals.lost.to_outages + totals.lost.to_windows)} lost
            {totals.score && " · "}
          </span>
        )}
        {totals.logged_score !== null && (
          <span className="small muted">logged {percent(totals.logged_score)} · </span>
        )}
        <b>{(totals.score || !lostTo(totals.lost)) && <MeanScore totals={totals} />}</b>
      </td>
      <td className="condition-range">
        <Range condition={condition} />
      </td>
      {columns.change && (
        <td>
          {change ? (
            <Change change={change} query={query} />
          ) : (
            isBaseline && <span className="tag">baseline</span>
          )}
        </td>
      )}
      {columns.time && <td className="amount">{duration(totals.seconds?.mean ?? null)}</td>}
      {columns.tokens && (
        <td
          className="amount"
          title={spending.token_notes.join(" ") || TOKEN_BASES[spending.token_basis].meaning}
        >
          {tokens(totals.tokens?.mean, spending)}
        </td>
      )}
      {columns.reached && <DepthUsed condition={condition} />}
      <td className="condition-choice">
        {!is_rerun && group.conditions.length > 1 && (
          <button
            className="icon-button"
            aria-label={`Make ${label} the baseline`}
            aria-pressed={isChosen}
            title={isChosen ? "The baseline that you chose" : "Make this the baseline"}
            onClick={onChoose}
          >
            <Pin />
          </button>
        )}
      </td>
    </tr>
  );
}

/** Each leads to the condition's runs. A re-run follows no design, so its label takes the place of all. */
function Names({
  group,
  condition,
  hasName,
}: Pick<Props, "group" | "condition"> & { hasName: boolean }): ReactNode {
  const { label, title, values, is_named, is_rerun, colour, query, totals } = condition;
  const name = is_named || group.factors.length === 0 ? label : "";
  const all = [...(hasName ? [name] : []), ...values];
  return (is_rerun ? [label] : all).map((text, index) => (
    <th key={index} scope="row" colSpan={is_rerun ? all.length : undefined}>
      <Link
        className={clsx("row", text === null && "muted")}
        title={`${title}: ${counted(totals.runs, "run")}`}
        aria-label={index === 0 ? label : undefined}
        tabIndex={index === 0 ? undefined : -1}
        to={runsRoute(query)}
      >
        {index === 0 && <ConditionDot colour={colour} />}
        {text ?? UNKNOWN}
      </Link>
    </th>
  ));
}

function Range({ condition: { totals, colour } }: { condition: ConditionView }): ReactNode {
  if (!totals.score) return null;
  const { mean, interval: range } = totals.score;
  const at = (share: number): string => `${100 * Math.min(Math.max(share, 0), 1)}%`;
  return (
    <span className="row">
      <span className="range-track" style={{ color: conditionColour(colour) }} aria-hidden>
        {range && <span className="range-line" style={{ left: at(range.low), right: at(1 - range.high) }} />}
        <span className="range-point" style={{ left: at(mean) }} />
      </span>
      <span className="small muted">{interval(range)}</span>
    </span>
  );
}

function Change({ change, query }: { change: ConditionChange; query: string }): ReactNode {
  const { broke, fixed, difference, p_value } = change;
  const size =
    broke + fixed > 0
      ? `${whole(broke)} broke, ${whole(fixed)} fixed`
      : difference === null
        ? "No scores"
        : `${signedPoints(difference)} points`;
  return (
    <Link className="condition-change" title={change.summary} to={compareRoute(change.baseline_query, query)}>
      <span className={clsx("link", change.is_significant && "significant")}>{size}</span>{" "}
      <span className="small muted">
        {joined(`vs ${change.baseline_brief}`, p_value !== null && pValue(p_value).replaceAll(" ", "\u00a0"))}
      </span>
    </Link>
  );
}

function DepthUsed({ condition: { totals, settings } }: { condition: ConditionView }): ReactNode {
  if (settings.method === "plain") return <td />;
  const reached = totals.deepest_level;
  const meaning = joined(
    settings.depth ? `Depth ${settings.depth} allowed` : "No one depth allowed is known",
    reached === null
      ? "no log shows the level reached"
      : `level ${reached} reached · ${whole(totals.recursed)} of ${counted(totals.logged, "logged run")} recursed`,
  );
  return (
    <td className="amount" title={meaning}>
      {reached === null ? UNKNOWN : settings.depth ? `${reached} of ${settings.depth}` : reached}
    </td>
  );
}
