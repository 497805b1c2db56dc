import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";
import type { CodeCount, CodeResult, LabelResults } from "../../api/bindings";
import { counted, whole } from "../../viewer/format";
import { CodeName } from "../codebook/CodeName";
import { ConditionDot } from "../overview/ConditionDot";
import { codebookRoute, runsRoute } from "../routes";
import { FlagCell, LabelCell } from "./cells";
import { useCellKeys } from "./useCellKeys";

export type Measure = "labels" | "flags";

/** Up to this many conditions stand side by side, as in a paper. More run down the page. */
const MOST_COLUMNS = 6;

/** A condition, or all of them. */
interface Scope {
  name: ReactNode;
  group: string | null;
  query: string;
  runs: number;
  reviewed: number;
  sampled: number;
  of: (code: CodeResult) => [count: CodeCount | undefined, query: string | undefined];
}

function scopesOf({ conditions, query, runs, reviewed, sampled }: LabelResults): Scope[] {
  const each = conditions.map(({ condition, ...scope }, index): Scope => ({
    ...scope,
    name: (
      <>
        <ConditionDot colour={condition.colour} /> {condition.label}
      </>
    ),
    of: (code) => [code.by_condition[index], code.queries[index]],
  }));
  const all: Scope = {
    name: "All",
    group: null,
    query,
    runs,
    reviewed,
    sampled,
    of: (code) => [code.total, code.query],
  };
  return each.length > 1 ? [all, ...each] : each;
}

export function CountsTable({ results, measure }: { results: LabelResults; measure: Measure }): ReactNode {
  const table = useCellKeys();
  const countOf = ({ total }: CodeResult): number | undefined =>
    measure === "labels" ? total.runs || total.labelled?.count : total.flagged;
  const codes = results.codes.filter(countOf).sort((a, b) => (countOf(b) ?? 0) - (countOf(a) ?? 0));
  const scopes = scopesOf(results);

  const codeHead = ({ code, total, is_partial }: CodeResult): ReactNode => (
    <Link to={codebookRoute(code.name)} title={code.definition} tabIndex={-1}>
      <CodeName code={code} />
      {measure === "labels" && (is_partial || !total.labelled) && (
        <span className="small muted code-caveat">
          {total.labelled ? "not all reviewed for it" : "a count, with no share"}
        </span>
      )}
    </Link>
  );
  const scopeHead = ({ name, query, runs, sampled }: Scope): ReactNode => (
    <Link className="scope" to={runsRoute(query)} tabIndex={-1}>
      <span>{name}</span>
      <span className="small muted">
        {measure === "labels"
          ? `${whole(sampled)} of ${whole(runs)} ${results.sample.length > 0 ? "sampled" : "reviewed"}`
          : counted(runs, "run")}
      </span>
    </Link>
  );
  const cell = (result: CodeResult, scope: Scope): ReactNode => {
    const [count, query = ""] = scope.of(result);
    return (
      <td key={`${result.code.name} ${scope.query}`} data-code={result.code.name}>
        {measure === "labels" ? (
          <LabelCell
            share={count?.labelled ?? null}
            runs={count?.runs ?? 0}
            isUnsampled={scope.sampled === 0 && scope.reviewed > 0}
            query={query}
          />
        ) : (
          <FlagCell
            count={count?.flagged ?? 0}
            of={scope.runs}
            query={`${scope.query} flag:${result.code.name}`.trim()}
          />
        )}
      </td>
    );
  };
  const startsGroup = (index: number): boolean => scopes[index]?.group !== scopes[index - 1]?.group;

  const codesDown = (
    <>
      <thead>
        <tr>
          <td />
          {scopes.map(
            ({ group }, index) =>
              startsGroup(index) && (
                <th
                  key={index}
                  className="group"
                  scope="colgroup"
                  colSpan={scopes.filter((scope) => scope.group === group).length}
                >
                  {group}
                </th>
              ),
          )}
        </tr>
        <tr>
          <td />
          {scopes.map((scope, index) => (
            <th key={index} scope="col">
              {scopeHead(scope)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {codes.map((code) => (
          <tr key={code.code.name}>
            <th scope="row">{codeHead(code)}</th>
            {scopes.map((scope) => cell(code, scope))}
          </tr>
        ))}
      </tbody>
    </>
  );
  const conditionsDown = (
    <>
      <thead>
        <tr>
          <td />
          {codes.map((code) => (
            <th key={code.code.name} scope="col">
              {codeHead(code)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {scopes.map((scope, index) => (
          <Fragment key={index}>
            {scope.group && startsGroup(index) && (
              <tr>
                <th className="group" scope="rowgroup" colSpan={codes.length + 1}>
                  <span>{scope.group}</span>
                </th>
              </tr>
            )}
            <tr>
              <th scope="row">{scopeHead(scope)}</th>
              {measure === "labels" &&
              scope.reviewed === 0 &&
              codes.every((code) => !scope.of(code)[0]?.runs) ? (
                <td colSpan={codes.length}>
                  <LabelCell share={null} runs={0} query="" />
                </td>
              ) : (
                codes.map((code) => cell(code, scope))
              )}
            </tr>
          </Fragment>
        ))}
      </tbody>
    </>
  );

  const titles = (count: number | undefined): string =>
    results.codes.flatMap((code) => (countOf(code) === count ? code.code.title : [])).join(", ");
  const [absent, unreviewed] = [titles(0), titles(undefined)];
  return (
    <>
      {codes.length > 0 && (
        <div className="counts">
          <table ref={table}>{results.conditions.length > MOST_COLUMNS ? conditionsDown : codesDown}</table>
        </div>
      )}
      {absent && (
        <p className="small muted">
          {measure === "labels" ? "In no reviewed run" : "Never flagged"}: {absent}.
        </p>
      )}
      {unreviewed && <p className="small muted">Not reviewed, so unknown: {unreviewed}.</p>}
    </>
  );
}
