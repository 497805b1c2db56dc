import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { HabitComparison, HabitRow } from "../../api/bindings";
import { percent, pValue } from "../../viewer/amounts";
import { UNKNOWN, whole } from "../../viewer/format";
import { runsRoute } from "../routes";

const SIDES = [0, 1] as const;

export interface HabitProps {
  comparison: HabitComparison;
  /** Of its two sides. */
  names: [string, string];
}

/** The habits that pass the test, with each side's share within samples. */
export function Differences({ comparison, names }: HabitProps): ReactNode {
  const rows = comparison.habits.filter(({ differs }) => differs);
  if (rows.length === 0) return null;
  return (
    <table className="conditions-table habit-table">
      <Head first="Habit" names={names} hasTest />
      <tbody>
        {rows.map((row) => (
          <tr key={row.name}>
            <HabitName row={row} comparison={comparison} />
            {SIDES.map((side) => (
              <td key={side} className="amount">
                <Link to={routeOf(row, comparison, side)}>{percent(row.shares?.[side], 0)}</Link>
              </td>
            ))}
            <Test row={row} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface CountsProps extends HabitProps {
  heading: string;
  rows: HabitRow[];
  hasCalls?: boolean;
  hasTests?: boolean;
}

/** How many runs of each side have each habit. */
export function Counts({
  comparison,
  names,
  heading,
  rows,
  hasTests = false,
  ...props
}: CountsProps): ReactNode {
  const hasCalls = props.hasCalls && comparison.sub_calls.some((side) => side !== null);
  if (rows.length === 0 && !hasCalls) return null;
  return (
    <table className="conditions-table habit-table">
      <Head first={heading} names={names} hasTest={hasTests} />
      <tbody>
        {rows.map((row) => (
          <tr key={row.name}>
            <HabitName row={row} comparison={comparison} />
            {SIDES.map((side) => {
              const { count, of } = row.counts[side];
              const text = (
                <>
                  {whole(count)} <span className="muted">of {whole(of)}</span>
                </>
              );
              return (
                <td key={side} className="amount">
                  {of === 0 ? (
                    UNKNOWN
                  ) : count === 0 ? (
                    text
                  ) : (
                    <Link to={routeOf(row, comparison, side)}>{text}</Link>
                  )}
                </td>
              );
            })}
            {hasTests && <Test row={row} />}
          </tr>
        ))}
        {hasCalls && (
          <tr>
            <th scope="row">Sub-calls in a run: mean (median)</th>
            {comparison.sub_calls.map((calls, side) => (
              <td key={side} className="amount">
                {calls ? calls.mean.toFixed(1) : UNKNOWN}{" "}
                {calls && <span className="muted">({whole(calls.median)})</span>}
              </td>
            ))}
            {hasTests && <td />}
          </tr>
        )}
      </tbody>
    </table>
  );
}

const routeOf = ({ name }: HabitRow, { queries }: HabitComparison, side: 0 | 1): string =>
  runsRoute(`habit:${name} ${queries[side]}`.trim());

/** It opens the habit's runs on the side where it is commoner. */
export function HabitLink({ row, comparison }: { row: HabitRow; comparison: HabitComparison }): ReactNode {
  const [a, b] = row.shares ?? row.counts.map(({ count, of }) => count / Math.max(of, 1));
  if (row.counts.every(({ count }) => count === 0)) return row.title;
  return (
    <Link
      className="link"
      to={routeOf(row, comparison, (a ?? 0) >= (b ?? 0) && row.counts[0].count > 0 ? 0 : 1)}
    >
      {row.title}
    </Link>
  );
}

function HabitName(props: { row: HabitRow; comparison: HabitComparison }): ReactNode {
  return (
    <th scope="row">
      <HabitLink {...props} />
    </th>
  );
}

function Test({ row: { p_value, differs } }: { row: HabitRow }): ReactNode {
  return (
    <td className={clsx("amount", !differs && "muted")}>{p_value === null ? UNKNOWN : pValue(p_value)}</td>
  );
}

function Head({ first, names, hasTest }: { first: string; names: string[]; hasTest: boolean }): ReactNode {
  return (
    <thead>
      <tr>
        <th scope="col">{first}</th>
        {names.map((name, side) => (
          <th key={side} scope="col" className="amount">
            {name}
          </th>
        ))}
        {hasTest && (
          <th scope="col" className="amount" title="Within samples, and corrected for the number of habits">
            Test
          </th>
        )}
      </tr>
    </thead>
  );
}
