import { Fragment, type ReactNode, useMemo, useRef } from "react";
import type { DiffRow, DiffView, PageRun } from "../../api/bindings";
import { DiffHeads, DiffSettings } from "../../viewer/DiffHeads";
import { Pairing, type Side, StepCell } from "../../viewer/DiffRow";
import { isWithin } from "../../viewer/paths";
import { DiffReadings } from "../../viewer/reading/DiffReadings";
import { depthColour } from "../../viewer/tags";
import { ReadingContext } from "../../viewer/text/reading";
import { runLink } from "./links";
import { useKept, useKeptScroll } from "./place";
import { reveal, Sections } from "./Sections";
import { textsOf } from "./texts";
import { useReading } from "./useReading";

interface Props {
  view: DiffView;
  runs: PageRun[];
  texts: string[];
}

const ignore = (): void => undefined;

export function DiffPage({ view, runs, texts }: Props): ReactNode {
  useKeptScroll();
  const { title, summary, caveats, rows, parting_row: partingRow } = view.diff;
  return (
    <div className="page-diff" style={{ "--side-a": depthColour(view.a), "--side-b": depthColour(view.b) }}>
      <header className="page-head">
        <div className="row">
          <h1 className="wrap">{title}</h1>
          {view.pairing === "probable" && <span className="tag suggested">Probable pair</span>}
        </div>
        <p className="diff-summary wrap">
          {summary} <span className="muted">{caveats.join(" ")}</span>
        </p>
      </header>
      <DiffSettings view={view} />
      <DiffHeads
        view={view}
        chosen={null}
        onChoose={ignore}
        link={(run) => (
          <a className="link small" href={runLink(run)}>
            Read the run
          </a>
        )}
      />
      <DiffReadings view={view} onOpen={(side) => location.assign(runLink(view[side]))} />
      {rows.map((row, index) => (
        <Fragment key={index}>
          {index === partingRow && <div className="parting">The runs part here</div>}
          <Row
            view={view}
            runs={runs}
            texts={texts}
            row={row}
            index={index}
            isLeadIn={partingRow !== null && index < partingRow}
          />
        </Fragment>
      ))}
      {rows.length > 0 && (
        <p className="small muted diff-note">
          = same · ≈ same action and outcome · ≠ other outcome · + − one side only
        </p>
      )}
    </div>
  );
}

/** It opens on its steps in full, with their nested runs. */
function Row({
  view,
  runs,
  texts,
  row,
  index,
  isLeadIn,
}: Props & { row: DiffRow; index: number; isLeadIn: boolean }): ReactNode {
  const [isOpen, setOpen] = useKept(`row ${index}`, false);
  const cell = (side: Side): ReactNode => (
    <StepCell
      side={side}
      paths={row[side].map(String)}
      content={row[`side_${side}`]}
      labels={[]}
      pins={[]}
      isQuiet={isLeadIn}
      isOpen={isOpen}
      onToggle={() => setOpen(!isOpen)}
    />
  );
  const steps = (side: Side): ReactNode => {
    const run = runs.find((run) => run.view.summary.id === view[side].id);
    return run && row[side].length > 0 ? (
      <Steps run={run} texts={texts} side={side} numbers={row[side]} />
    ) : (
      <div />
    );
  };
  return (
    <>
      <Pairing relation={row.relation} a={cell("a")} b={cell("b")} />
      {isOpen && <Pairing relation={null} a={steps("a")} b={steps("b")} />}
    </>
  );
}

interface StepsProps {
  run: PageRun;
  texts: string[];
  side: Side;
  numbers: number[];
}

function Steps({ run, texts, side, numbers }: StepsProps): ReactNode {
  const reading = useReading(useMemo(() => textsOf(run, texts), [run, texts]));
  const sheet = useRef<HTMLDivElement>(null);
  const rows = run.view.outline.filter(({ path }) => numbers.some((it) => isWithin(path, String(it))));
  return (
    <div ref={sheet} className="page-sheet" data-side={side}>
      <ReadingContext value={reading}>
        <Sections run={run} rows={rows} at="" onOpen={(path) => reveal(sheet.current, path)} />
      </ReadingContext>
    </div>
  );
}
