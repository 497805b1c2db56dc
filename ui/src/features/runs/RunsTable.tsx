import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useNavigate } from "react-router";
import { commands, type RunSummary, type Sort } from "../../api/bindings";
import { readWith } from "../../api/queries";
import { PagedList } from "../../kit/PagedList";
import { useRunActions } from "../compare/pick";
import { runRoute } from "../routes";
import { type Column, sortName } from "./columns";
import { RUNS_IN_PAGE } from "./listing";

interface Props {
  query: string;
  columns: Column[];
  total: number;
  sort: Sort;
  firstPage: RunSummary[];
  onSort: (sort: Sort) => void;
}

const Cells = memo(function Cells({ run, columns }: { run: RunSummary; columns: Column[] }): ReactNode {
  return columns.map(({ className, cell, hint }, index) => (
    <div key={index} role="gridcell" className={clsx("clip", className)} title={hint?.(run) ?? undefined}>
      {cell(run)}
    </div>
  ));
});

export function RunsTable({ query, columns, total, sort, firstPage, onSort }: Props): ReactNode {
  const navigate = useNavigate();
  const actions = useRunActions();
  const header = (
    <div className="list-head run-row" role="row">
      {columns.map(({ name, meaning, sort: key, className }, index) => {
        const isSorted = !!key && sortName(key) === sortName(sort.key);
        const order = sort.descending ? "descending" : "ascending";
        return (
          <div
            key={index}
            role="columnheader"
            className={className}
            title={meaning}
            aria-sort={isSorted ? order : undefined}
          >
            {key ? (
              <button onClick={() => onSort({ key, descending: isSorted && !sort.descending })}>
                <span>{name}</span>
                {isSorted && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
              </button>
            ) : (
              name
            )}
          </div>
        );
      })}
    </div>
  );
  return (
    <PagedList<RunSummary>
      label="Runs"
      identity={`runs ${sortName(sort.key)} ${sort.descending} ${query}`}
      total={total}
      pageSize={RUNS_IN_PAGE}
      rowHeight={32}
      rowClass="run-row"
      header={header}
      firstPage={firstPage}
      pageQuery={(page) =>
        readWith(["runs"], [query, sort, page], async () => (await commands.runs(query, sort, page)).runs)
      }
      cells={(run) => <Cells run={run} columns={columns} />}
      onOpen={(run) => navigate(runRoute(run.id))}
      actions={actions}
    />
  );
}
