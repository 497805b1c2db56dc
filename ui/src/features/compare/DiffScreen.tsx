import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link, useLocation, useNavigate, useParams, useSearchParams } from "react-router";
import type { DiffView } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading } from "../../kit/Notice";
import { DiffHeads, DiffNames, DiffSettings } from "../../viewer/DiffHeads";
import type { Side } from "../../viewer/DiffRow";
import { Fold } from "../../viewer/Fold";
import { conditionName, joined } from "../../viewer/format";
import { DiffReadings } from "../../viewer/reading/DiffReadings";
import type { Stretch } from "../../viewer/reading/words";
import { depthColour } from "../../viewer/tags";
import { AskButton } from "../ask/AskButton";
import { askAboutRoute } from "../ask/routes";
import { Growth } from "../figures/Growth";
import { CauseButtons } from "../label/CauseButtons";
import { useLabelling } from "../label/labelling";
import { LabelMenu } from "../label/LabelMenu";
import { pinsOf } from "../label/review";
import { openRerun } from "../rerun/rerunning";
import { useWayBack } from "../review/useWayBack";
import { addressAt, diffRoute, pairListRoute, type PairPosition, pairsRoute, runRoute } from "../routes";
import { StretchPreview } from "../run/StretchPreview";
import { StoryButton } from "../stories/StoryButton";
import { listIn } from "./pairs";
import { PairStepper } from "./PairStepper";
import { type Chosen, Rows } from "./Rows";

/** Scrolled further than this, the heads no longer say which side is which. */
const HEADS_PIXELS = 90;

/** So that coming back from a run finds the diff where it was left. */
let left: { view: string; chosen: Chosen } | null = null;

export function DiffScreen(): ReactNode {
  const { a = "", b = "" } = useParams();
  const [parameters] = useSearchParams();
  const { data: view, error } = useQuery(read("diff", a, b));
  if (error) return <Failure title="These runs could not be compared" error={error} />;
  if (!view) return <Loading />;
  const position = parameters.has("pair")
    ? { ...listIn(parameters), index: Number(parameters.get("pair")) }
    : null;
  return <Comparison key={`${a} ${b}`} view={view} position={position} />;
}

function Comparison({ view, position }: { view: DiffView; position: PairPosition | null }): ReactNode {
  const navigate = useNavigate();
  const { diff } = view;
  const key = `${view.a.id} ${view.b.id}`;
  const body = useRef<HTMLDivElement>(null);
  const wayBack = useWayBack();
  const [chosen, choose] = useState<Chosen>(() => {
    // A code's key must label the run under review, and not its partner.
    if (wayBack) return { side: wayBack.run === view.a.id ? "a" : "b", path: null };
    return left?.view === key ? left.chosen : { side: "b", path: null };
  });
  useEffect(() => {
    // Nested runs start closed, so their cells cannot be returned to.
    if (!chosen.cell?.includes("nested")) left = { view: key, chosen };
  }, [key, chosen]);
  useEffect(() => void body.current?.querySelector<HTMLElement>("[aria-current=true]")?.focus(), []);
  const [isScrolled, setScrolled] = useState(false);
  const [opened, open] = useState<{ side: Side; stretch: Stretch } | null>(null);
  const run = view[chosen.side];
  const name = diff[`name_${chosen.side}`];
  const labelling = useLabelling({
    run: run.id,
    step: chosen.path,
    name: joined(name, chosen.path ? `step ${chosen.path}` : "whole run"),
  });
  const pins = {
    a: pinsOf(useQuery(read("reviewOf", view.a.id)).data),
    b: pinsOf(useQuery(read("reviewOf", view.b.id)).data),
  };
  const { state } = useLocation();

  const cellsOf = (side: Side): HTMLElement[] => [
    ...(body.current?.querySelectorAll<HTMLElement>(`[data-side=${side}]`) ?? []),
  ];
  const move =
    (rows: number, side = chosen.side) =>
    (): void => {
      const now = cellsOf(chosen.side).findIndex((cell) => cell.ariaCurrent === "true");
      cellsOf(side)[Math.max(now, 0) + rows]?.focus();
    };
  useActions([
    { keys: ["J", "↓"], repeats: true, run: move(1) },
    { keys: ["K", "↑"], repeats: true, run: move(-1) },
    { keys: ["←"], run: move(0, "a") },
    { keys: ["→"], run: move(0, "b") },
    diff.parting_row !== null && {
      title: "Go to the first difference",
      keys: ["F"],
      run: () => body.current?.querySelector<HTMLElement>(`.parting + * [data-side=${chosen.side}]`)?.focus(),
    },
    {
      title: `Read ${name.toLowerCase()} as a run`,
      keys: ["O"],
      run: () => navigate(runRoute(run.id, chosen.path)),
    },
    {
      title: "Swap sides",
      keys: ["S"],
      run: () => navigate(diffRoute(view.b.id, view.a.id), { replace: true, state }),
    },
    { title: `Re-run ${name.toLowerCase()}…`, keys: ["Shift R"], run: () => openRerun(run) },
    opened && { keys: ["Esc"], run: () => open(null) },
    wayBack && { title: "Back to the queue", keys: ["D", "Esc"], run: wayBack.go },
    { keys: ["Esc"], run: () => navigate(position ? pairListRoute(position) : pairsRoute()) },
  ]);

  return (
    <div className="screen">
      <div className="screen-head diff-head">
        <div className="row">
          <h1 className="clip" title={diff.title}>
            {diff.title}
          </h1>
          {view.pairing === "probable" && (
            <span className="tag suggested" title="The logs do not prove that both runs had the same context">
              Probable pair
            </span>
          )}
          <span className="push" />
          {position && <PairStepper position={position} />}
          {wayBack && (
            <button className="button" onClick={wayBack.go}>
              Back to the queue <kbd>D</kbd>
            </button>
          )}
          <LabelMenu labelling={labelling} />
          <AskButton to={askAboutRoute(view.a.id, view.b.id)} about="this pair" />
          <StoryButton runs={[view.a, view.b]} at={{ run: run.id, section: chosen.path }} />
          <button className="button primary" title="Shift R" onClick={() => openRerun(run)}>
            Re-run {view.a.depth !== view.b.depth && conditionName(run).toLowerCase()}
          </button>
        </div>
        <p className="diff-summary wrap">
          {diff.summary} <span className="muted">{diff.caveats.join(" ")}</span>
        </p>
      </div>
      <div
        ref={body}
        className="diff-body"
        style={{ "--side-a": depthColour(view.a), "--side-b": depthColour(view.b) }}
        onScroll={({ currentTarget }) => setScrolled(currentTarget.scrollTop > HEADS_PIXELS)}
      >
        {isScrolled && <DiffNames view={view} />}
        <DiffSettings view={view} />
        <DiffHeads
          view={view}
          chosen={chosen.path === null && chosen.cell === undefined ? chosen.side : null}
          onChoose={(side) => choose({ side, path: null })}
          link={(run) => (
            <Link className="link small" to={runRoute(run.id)}>
              Read the run
            </Link>
          )}
          onOpenCause={(run, at) => void navigate(runRoute(run.id, at))}
          causeActions={(run) => <CauseButtons run={run} />}
        />
        <DiffReadings view={view} opened={opened} onOpen={(side, stretch) => open({ side, stretch })}>
          {opened && (
            <StretchPreview
              run={view[opened.side].id}
              stretch={opened.stretch}
              onRead={(span) => navigate(addressAt(runRoute(view[opened.side].id), span))}
              onStep={(path) => navigate(runRoute(view[opened.side].id, path))}
              onClose={() => open(null)}
            />
          )}
        </DiffReadings>
        <Rows
          view={view}
          pins={pins}
          rows={diff.rows}
          scope="root"
          partingRow={diff.parting_row}
          chosen={chosen}
          onChoose={choose}
        />
        {view.a.step_count + view.b.step_count > 0 && (
          <Fold title="Input and history, step by step">
            <Growth runs={[view.a, view.b]} height={220} />
          </Fold>
        )}
        {diff.rows.length === 0 && (
          <p className="muted diff-note">To compare steps, import these runs' logs or re-run the sample.</p>
        )}
      </div>
      <div className="screen-foot" hidden={diff.rows.length === 0}>
        <span>
          <kbd>J</kbd> <kbd>K</kbd> <kbd>←</kbd> <kbd>→</kbd> move
        </span>
        <span>
          <kbd>Enter</kbd> compare the words
        </span>
        <span>
          <kbd>O</kbd> read in the run
        </span>
        <span className="push clip">
          = same · ≈ same action and outcome · ≠ other outcome · + − one side only
        </span>
      </div>
    </div>
  );
}
