import { useQuery } from "@tanstack/react-query";
import { Fragment, type ReactNode, useState } from "react";
import { Link } from "react-router";
import type { DiffRow, DiffView, NestedPair } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { read } from "../../api/queries";
import { Loading } from "../../kit/Notice";
import { NestedCell, Pairing, type Side, StepCell, WordRows } from "../../viewer/DiffRow";
import { isWithin, siblingOf } from "../../viewer/paths";
import type { Pin } from "../../viewer/tags";
import { runRoute } from "../routes";

/** The cell that the keys act on. With no path, they act on that side's whole run. */
export interface Chosen {
  side: Side;
  path: string | null;
  cell?: string;
}

interface Shared {
  view: DiffView;
  pins: Record<Side, Pin[]>;
  chosen: Chosen;
  onChoose: (chosen: Chosen) => void;
}

const AT_A_TIME = 200;

export function Rows({
  rows,
  scope,
  partingRow,
  ...shared
}: Shared & { rows: DiffRow[]; scope: string; partingRow: number | null }): ReactNode {
  const [limit, setLimit] = useState((partingRow ?? 0) + AT_A_TIME);
  return (
    <>
      {rows.slice(0, limit).map((row, index) => (
        <Fragment key={index}>
          {index === partingRow && <div className="parting">The runs part here</div>}
          <Row
            row={row}
            cell={`${scope}/${index}`}
            isLeadIn={partingRow !== null && index < partingRow}
            {...shared}
          />
        </Fragment>
      ))}
      {rows.length > limit && (
        <button className="link diff-note" onClick={() => setLimit(limit + AT_A_TIME)}>
          Show more rows
        </button>
      )}
    </>
  );
}

const controls =
  ({ chosen, onChoose }: Shared, cell: string, isOpen: boolean, onToggle: () => void) =>
  (side: Side, path: string | null) => ({
    side,
    isOpen,
    onToggle,
    isChosen: chosen.cell === cell && chosen.side === side,
    onChoose: () => onChoose({ side, path, cell }),
  });

function Row({
  row,
  cell,
  isLeadIn,
  ...shared
}: Shared & { row: DiffRow; cell: string; isLeadIn: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const control = controls(shared, cell, isOpen, () => setOpen(!isOpen));
  const pathsOf = (side: Side): string[] =>
    row[side].map((number) => siblingOf(row[`side_${side}`]?.path ?? "", number));
  const [a, b] = [pathsOf("a"), pathsOf("b")];
  const step = (side: Side, paths: string[]): ReactNode => (
    <StepCell
      {...control(side, paths[0] ?? null)}
      paths={paths}
      content={row[`side_${side}`]}
      isQuiet={isLeadIn}
      pins={shared.pins[side].filter(({ step }) => paths.some((path) => isWithin(step, path)))}
      labels={shared.view[`labels_${side}`].filter(
        ({ step }) => step && paths.some((path) => isWithin(step, path)),
      )}
    />
  );
  return (
    <>
      <Pairing relation={row.relation} a={step("a", a)} b={step("b", b)} />
      {isOpen &&
        (a.length > b.length ? a : b).map((_, index) => (
          <Words key={index} view={shared.view} a={a[index] ?? null} b={b[index] ?? null} />
        ))}
      {row.nested.map((pair, index) => (
        <Nested key={index} pair={pair} cell={`${cell}/nested ${index}`} {...shared} />
      ))}
    </>
  );
}

function Words({ view, a, b }: { view: DiffView; a: string | null; b: string | null }): ReactNode {
  const { data, error } = useQuery(read("diffSteps", view.a.id, a, view.b.id, b));
  if (error) return <p className="callout wrong">{messageOf(error)}</p>;
  if (!data) return <Loading />;
  const link = (run: string, path: string | null): ReactNode =>
    path && (
      <Link className="link small" to={runRoute(run, path)}>
        Read step {path} in its run
      </Link>
    );
  return <WordRows fields={data} footA={link(view.a.id, a)} footB={link(view.b.id, b)} />;
}

function Nested({ pair, cell, ...shared }: Shared & { pair: NestedPair; cell: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const control = controls(shared, cell, isOpen, () => setOpen(!isOpen));
  const [a, b] = [pair.a?.path ?? null, pair.b?.path ?? null];
  const { view } = shared;
  const { data, error } = useQuery({ ...read("diffNested", view.a.id, a, view.b.id, b), enabled: isOpen });
  const depth = ((a ?? b)?.split(".").length ?? 2) / 2;
  return (
    <div className="nested" style={{ "--level": Math.min(depth, 5) }}>
      <Pairing
        relation={null}
        a={<NestedCell {...control("a", a)} content={pair.a} />}
        b={<NestedCell {...control("b", b)} content={pair.b} />}
      />
      {isOpen && error && <p className="callout wrong">{messageOf(error)}</p>}
      {isOpen && data && (
        <div className="nested" style={{ "--level": Math.min(depth, 5) + 0.9 }}>
          <Rows rows={data} scope={cell} partingRow={null} {...shared} />
        </div>
      )}
    </div>
  );
}
