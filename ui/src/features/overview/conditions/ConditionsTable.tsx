import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { commands, type GroupView } from "../../../api/bindings";
import { report } from "../../../api/errors";
import { sync } from "../../../api/events";
import { read } from "../../../api/queries";
import { MoreButton } from "../../../kit/MoreButton";
import { joined } from "../../../viewer/format";
import { ConditionRow } from "./ConditionRow";
import { type Columns, columnsOf, firstRows, tablesOf } from "./tables";

const ROWS_AT_FIRST = 16;

const setBaseline = (id: string | null): void => void commands.setBaseline(id).then(sync).catch(report);

const constantsOf = ({ title, constants }: GroupView): string =>
  joined(title, ...constants.map(({ text }) => text));

/** A row for each condition, and a column for each setting that varies. */
export function ConditionsTable({ query }: { query: string }): ReactNode {
  const groups = useQuery(read("overview", query)).data?.groups ?? [];
  const [isExpanded, setExpanded] = useState(false);
  const count = groups.flatMap((group) => group.conditions).length;
  const [only] = groups.length === 1 ? groups : [];
  if (count === 0) return null;
  return (
    <section className="panel conditions-panel" aria-label="Conditions">
      <div className="row">
        <h2>Conditions</h2>
        <span className="muted wrap grow">{only && constantsOf(only)}</span>
        {groups.some((group) => group.chosen_baseline !== null) && (
          <button className="link" onClick={() => setBaseline(null)}>
            Let Fathom choose the baselines
          </button>
        )}
      </div>
      {tablesOf(isExpanded ? groups : firstRows(groups, ROWS_AT_FIRST)).map((table) => (
        <Table key={table[0]?.number} groups={table} columns={columnsOf(table)} isHeaded={!only} />
      ))}
      {count > ROWS_AT_FIRST && (
        <MoreButton
          count={count - ROWS_AT_FIRST}
          noun="condition"
          isExpanded={isExpanded}
          onChange={setExpanded}
        />
      )}
    </section>
  );
}

interface TableProps {
  groups: GroupView[];
  columns: Columns;
  /** Each group has a heading. */
  isHeaded: boolean;
}

function Table({ groups, columns, isHeaded }: TableProps): ReactNode {
  const names = [...(columns.name ? ["Name"] : []), ...(groups[0]?.factors ?? []).map(({ title }) => title)];
  const headings = [
    ...names.map((name) => ({ name })),
    { name: "Score", isNumber: true, meaning: "The mean over samples" },
    { name: "95% interval" },
    columns.change && { name: "Against its baseline", meaning: "Bold where p is below 0.05" },
    columns.time && { name: "Time", isNumber: true, meaning: "The mean for a run" },
    columns.tokens && { name: "Tokens", isNumber: true, meaning: "The mean for a run" },
    columns.reached && {
      name: "Depth used",
      isNumber: true,
      meaning: "The deepest level, of the depth allowed",
    },
  ].filter((it): it is { name: string; isNumber?: boolean; meaning?: string } => !!it);
  return (
    <div className="conditions-scroll">
      <table className="conditions-table">
        <thead>
          <tr>
            {headings.map(({ name, isNumber, meaning }, index) => (
              <th key={index} scope="col" className={isNumber ? "amount" : undefined} title={meaning}>
                {name}
              </th>
            ))}
            <td />
          </tr>
        </thead>
        {groups.map((group) => (
          <tbody key={group.number}>
            {isHeaded && (
              <tr className="conditions-group">
                <th scope="rowgroup" colSpan={headings.length + 1}>
                  {group.title}{" "}
                  <span className="muted">{joined(...group.constants.map(({ text }) => text))}</span>
                </th>
              </tr>
            )}
            {group.conditions.map((condition) => (
              <ConditionRow
                key={condition.id}
                group={group}
                condition={condition}
                columns={columns}
                onChoose={() => setBaseline(condition.id)}
              />
            ))}
            {group.notes.length > 0 && (
              <tr className="conditions-notes">
                <td className="small muted" colSpan={headings.length + 1}>
                  {group.notes.join(" ")}
                </td>
              </tr>
            )}
          </tbody>
        ))}
      </table>
    </div>
  );
}
