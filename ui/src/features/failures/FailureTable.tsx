import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import type { FailureRow, Failures, SplitColumn } from "../../api/bindings";
import { MoreButton } from "../../kit/MoreButton";
import { counted, joined, whole } from "../../viewer/format";
import { runsRoute } from "../routes";
import { ReviewRow } from "./ReviewRow";

/** With more columns than this, their headings stand on end. */
const MOST_LEVEL_HEADINGS = 4;
const CAUSES_AT_FIRST = 5;
const OTHERS_AT_FIRST = 3;

/** What all rows share. */
interface Layout {
  /** The count that fills a bar. */
  most: number;
  columns: SplitColumn[];
  /** Which of each row's lists of counts goes with the columns. */
  split: number;
}

export function FailureTable({ failures, split }: { failures: Failures; split: number }): ReactNode {
  const { wrong, causes, unexplained, also_seen: others } = failures;
  const columns = failures.splits[split]?.columns ?? [];
  const layout = {
    most: Math.max(...[...causes, unexplained, ...others].map(({ count }) => count)),
    columns,
    split,
  };
  return (
    <div className="conditions-scroll">
      <table
        className={clsx("conditions-table failure-table", columns.length > MOST_LEVEL_HEADINGS && "crowded")}
      >
        <thead>
          <tr>
            <th scope="col">{wrong > 0 ? "Likeliest cause" : "Flagged or labelled"}</th>
            <th scope="col">Runs</th>
            {columns.map(({ label, wrong, scored }) => (
              <th
                key={label}
                scope="col"
                className="amount"
                title={`${label}: ${whole(wrong)} of ${whole(scored)} wrong`}
              >
                <span>{label}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <Rows rows={causes} atFirst={CAUSES_AT_FIRST} noun="cause" {...layout} />
          {unexplained.count > 0 && <Row row={unexplained} {...layout} />}
          {wrong > 0 && columns.length > 0 && (
            <tr className="failure-totals small muted">
              <th scope="row" colSpan={2}>
                Wrong, of those scored
              </th>
              {columns.map(({ label, wrong, scored }) => (
                <td key={label} className="amount">
                  {whole(wrong)}
                  <span>/{whole(scored)}</span>
                </td>
              ))}
            </tr>
          )}
        </tbody>
        <tbody className="also-seen">
          {wrong > 0 && others.length > 0 && (
            <tr className="conditions-group">
              <th scope="rowgroup" colSpan={columns.length + 2}>
                Also seen <span className="small muted">in right runs, or beside another cause</span>
              </th>
            </tr>
          )}
          <Rows rows={others} atFirst={OTHERS_AT_FIRST} noun="code" {...layout} />
        </tbody>
      </table>
    </div>
  );
}

/** The first few, and a button for the rest. One row alone is never folded away. */
function Rows({
  rows,
  atFirst,
  noun,
  ...layout
}: { rows: FailureRow[]; atFirst: number; noun: string } & Layout): ReactNode {
  const [isExpanded, setExpanded] = useState(false);
  const rest = rows.length > atFirst + 1 ? rows.length - atFirst : 0;
  return (
    <>
      {rows.slice(0, isExpanded ? undefined : rows.length - rest).map((row) => (
        <Row key={row.code} row={row} {...layout} />
      ))}
      {rest > 0 && (
        <tr className="failure-more">
          <td colSpan={layout.columns.length + 2}>
            <MoreButton count={rest} noun={noun} isExpanded={isExpanded} onChange={setExpanded} />
          </td>
        </tr>
      )}
    </>
  );
}

function Row({ row, most, columns, split }: { row: FailureRow } & Layout): ReactNode {
  const { title, description, count, confirmed, query } = row;
  return (
    <tr className={clsx("failure-row", row.code === null && "unexplained")}>
      <th scope="row">
        <div>
          <ReviewRow row={row} />
          <span className="muted clip" title={description}>
            {description}
          </span>
        </div>
      </th>
      <td className="failure-count">
        <Link
          className="row"
          aria-label={`${title}: ${counted(count, "run")}`}
          title={joined(`List ${counted(count, "run")}`, confirmed > 0 && `${whole(confirmed)} confirmed`)}
          to={runsRoute(query)}
        >
          <span className="failure-bar" style={{ "--share": count / most }}>
            <span style={{ width: `${(100 * confirmed) / count}%` }} />
          </span>
          {whole(count)}
        </Link>
      </td>
      {columns.map((column, at) => {
        const part = row.counts[split]?.[at] ?? 0;
        return (
          <td key={column.label} className="amount">
            {part === 0 ? (
              <span className="muted">0</span>
            ) : (
              <Link title={`${title}, ${column.label}`} to={runsRoute(`${query} ${column.query}`)}>
                {whole(part)}
              </Link>
            )}
          </td>
        );
      })}
    </tr>
  );
}
