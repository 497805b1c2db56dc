import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { CostBasis, RunSpending, RunSummary } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { read, refetchFailed } from "../../api/queries";
import { Loading } from "../../kit/Notice";
import { dollars } from "../../viewer/amounts";
import { TOKEN_BASES, UNKNOWN, whole } from "../../viewer/format";
import { Growth } from "../figures/Growth";
import { pricesRoute } from "../routes";

const COST_BASES: Record<CostBasis, string> = {
  logged: "Logged",
  estimated: "Estimated",
  unknown: "Unknown",
};

/** A run's tokens and cost, and how its input grew. */
export function Spending({ run }: { run: RunSummary }): ReactNode {
  const { data: spending, error } = useQuery(read("spending", run.id));
  if (error) {
    return (
      <p className="muted wrap" role="alert">
        {messageOf(error)}{" "}
        <button className="link" onClick={refetchFailed}>
          Try again
        </button>
      </p>
    );
  }
  if (!spending) return <Loading />;
  return (
    <>
      <Tokens spending={spending} />
      <Cost spending={spending} />
      {spending.steps.length > 0 && <Growth runs={[run]} height={230} />}
    </>
  );
}

const levelName = (level: number | null): string =>
  level === null ? "Not split" : level === 0 ? "Root" : `Level ${level}`;

const count = (tokens: number | null | undefined, sign: string): string =>
  typeof tokens === "number" ? sign + whole(tokens) : UNKNOWN;

const isSplit = ({ levels }: RunSpending): boolean => levels.some(({ level }) => level !== null);

function Tokens({ spending }: { spending: RunSpending }): ReactNode {
  const { sign, meaning } = TOKEN_BASES[spending.token_basis];
  return (
    <section className="stack">
      <table className="spending">
        <thead>
          <tr>
            <th>
              <h2>Tokens</h2>
            </th>
            <th>Input</th>
            <th>Output</th>
          </tr>
        </thead>
        <tbody>
          {isSplit(spending) &&
            spending.levels.map(({ level, usage, unlogged_calls }) => (
              <tr key={level}>
                <th scope="row">{levelName(level)}</th>
                <td>{count(usage?.input, unlogged_calls > 0 ? "≥" : "")}</td>
                <td>{count(usage?.output, unlogged_calls > 0 ? "≥" : "")}</td>
              </tr>
            ))}
          <tr className="total">
            <th scope="row">Total</th>
            <td>{count(spending.input_tokens, sign)}</td>
            <td>{count(spending.output_tokens, sign)}</td>
          </tr>
        </tbody>
      </table>
      <p className="small muted wrap">{spending.token_notes.join(" ") || `${meaning}.`}</p>
    </section>
  );
}

function Cost({ spending }: { spending: RunSpending }): ReactNode {
  const priced = spending.levels.filter((level) => level.dollars !== null);
  const total =
    (spending.dollars !== null && spending.cost_is_partial ? "≥" : "") + dollars(spending.dollars);
  return (
    <section className="stack">
      <table className="spending">
        <thead>
          <tr>
            <th>
              <h2>Cost</h2>
            </th>
            <th>{COST_BASES[spending.cost_basis]}</th>
          </tr>
        </thead>
        <tbody>
          {isSplit(spending) &&
            priced.length > 0 &&
            spending.levels.map((level) => (
              <tr key={level.level}>
                <th scope="row">{levelName(level.level)}</th>
                <td>
                  {(level.dollars !== null && level.unlogged_calls > 0 ? "≥" : "") + dollars(level.dollars)}
                </td>
              </tr>
            ))}
          <tr className="total">
            <th scope="row">Total</th>
            <td>{total}</td>
          </tr>
        </tbody>
      </table>
      <p className="small muted wrap">
        {spending.cost_notes.join(" ")}{" "}
        {(spending.prices.length > 0 || spending.unpriced_models.length > 0) && (
          <Link className="link" to={pricesRoute}>
            {spending.unpriced_models.length > 0 ? "Add a price" : "See the prices"}
          </Link>
        )}
      </p>
    </section>
  );
}
