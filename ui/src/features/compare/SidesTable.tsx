import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Side, Spending } from "../../api/bindings";
import { cost, percent, points } from "../../viewer/amounts";
import { counted, duration, lostTo, short, TOKEN_BASES, UNKNOWN, whole } from "../../viewer/format";
import { runsRoute } from "../routes";
import { SideDot } from "./SideDot";

export function SideName({ letter, side }: { letter: "A" | "B"; side: Side }): ReactNode {
  return (
    <span className="row side-name" title={side.name}>
      <span className="muted">{letter}</span>
      <SideDot colour={side.colour} />
      <span className="clip">{side.name}</span>
    </span>
  );
}

function inAndOut(sign: string, input: number | null, output: number | null): string {
  if (input === null && output === null) return UNKNOWN;
  return [input, output].map((count) => (count === null ? UNKNOWN : sign + short(count))).join(" / ");
}

function tokensAt(level: number | null, { levels, token_basis }: Spending): ReactNode {
  const spent = levels.find((spent) => spent.level === level);
  if (!spent) return UNKNOWN;
  if (!spent.usage) return "not logged";
  // Runs that logged no tokens are missing from every level, so a level is no surer than the total.
  return inAndOut(TOKEN_BASES[token_basis].sign, spent.usage.input, spent.usage.output);
}

function score({ score }: Side): ReactNode {
  if (!score) return UNKNOWN;
  const { mean, interval } = score;
  return (
    <>
      <b>{percent(mean)}</b>
      {interval && (
        <span className="muted">
          {" "}
          {points(interval.low, 0)}–{points(interval.high, 0)}
        </span>
      )}
    </>
  );
}

export function SidesTable({
  a,
  b,
  queries,
}: {
  a: Side;
  b: Side;
  queries: { a: string; b: string };
}): ReactNode {
  const levels = [...new Set([a, b].flatMap(({ spending }) => spending.levels.map(({ level }) => level)))];
  levels.sort((one, other) => (one ?? Infinity) - (other ?? Infinity));
  const row = (
    name: string,
    cell: (side: Side, query: string) => ReactNode,
    className?: string,
  ): ReactNode => (
    <tr key={name} className={className}>
      <th scope="row">{name}</th>
      <td>{cell(a, queries.a)}</td>
      <td>{cell(b, queries.b)}</td>
    </tr>
  );
  return (
    <table className="sides">
      <thead>
        <tr>
          <th>Over all runs</th>
          <th>
            <SideName letter="A" side={a} />
          </th>
          <th>
            <SideName letter="B" side={b} />
          </th>
        </tr>
      </thead>
      <tbody>
        {row("Runs", ({ runs, samples }, query) => (
          <>
            <Link className="link" to={runsRoute(query)}>
              {whole(runs)}
            </Link>
            {samples !== runs && <span className="muted"> ({counted(samples, "sample")})</span>}
          </>
        ))}
        {[a, b].some(({ lost }) => lostTo(lost)) && row("Lost", ({ lost }) => lostTo(lost) || "none")}
        {row("Score, 95% interval", score)}
        {a.logged + b.logged > 0 &&
          row("Recursed", ({ logged, recursed }) =>
            logged > 0 ? `${whole(recursed)} of ${counted(logged, "log")}` : "not logged",
          )}
        {row("Mean time", (side) => duration(side.mean_seconds))}
        {row("Tokens in / out", ({ spending }) =>
          inAndOut(TOKEN_BASES[spending.token_basis].sign, spending.input_tokens, spending.output_tokens),
        )}
        {levels.some((level) => level !== null) &&
          levels.map((level) =>
            row(
              level === null ? "Level unknown" : level === 0 ? "Root" : `Level ${level}`,
              ({ spending }) => tokensAt(level, spending),
              "part",
            ),
          )}
        {row("Total cost", ({ spending }) => cost(spending))}
      </tbody>
    </table>
  );
}
