import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { memo, type ReactNode, useCallback, useMemo, useState } from "react";
import { useLocation, useNavigate, useParams } from "react-router";
import { commands, type Place, type RunReview, type RunView, type Span } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading } from "../../kit/Notice";
import { ENDINGS } from "../../viewer/format";
import { Outline } from "../../viewer/Outline";
import {
  END,
  isPath,
  isStep,
  lastNumber,
  nearestSection,
  parentOf,
  placeKey,
  TASK,
} from "../../viewer/paths";
import type { Stretch } from "../../viewer/reading/words";
import type { Range } from "../../viewer/text/paint";
import { ReadingContext } from "../../viewer/text/reading";
import { useMayGrow } from "../import/watching";
import { openFlags, pinsOf } from "../label/review";
import { Bisecting, useBisection } from "../rerun/Bisecting";
import { runsRoute } from "../routes";
import { blindReview, blindView } from "./blind";
import { FindBar } from "./FindBar";
import { Inspector } from "./Inspector";
import type { Mode } from "./mode";
import { useIsOpening } from "./opening";
import { type Original, OriginalDialog } from "./OriginalDialog";
import { RunHeader } from "./RunHeader";
import { Transcript } from "./Transcript";
import { useFind } from "./useFind";
import { usePosition } from "./usePosition";
import { WhoAskedWhom } from "./WhoAskedWhom";

export function RunScreen(): ReactNode {
  const { id = "" } = useParams();
  const navigate = useNavigate();
  // Moving within the run replaces the location, and its state with it.
  const [opener] = useState(useLocation().state as { back?: string } | null);
  if (useIsOpening(id)) return <Loading />;
  return <OpenRun id={id} mode="reading" onLeave={() => navigate(opener?.back ?? runsRoute())} />;
}

interface Props {
  id: string;
  mode: Mode;
  onLeave: () => void;
}

export const OpenRun = memo(function OpenRun(props: Props): ReactNode {
  const { data: view, error: viewError } = useQuery(read("view", props.id));
  const { data: review, error: reviewError } = useQuery(read("reviewOf", props.id));
  const isBlind = props.mode === "blind";
  const shown = useMemo(() => {
    if (!view || !review) return null;
    return isBlind ? { view: blindView(view, review.author), review: blindReview(review) } : { view, review };
  }, [view, review, isBlind]);
  if (shown) return <Run key={props.id} {...props} {...shown} />;
  const error = viewError ?? reviewError;
  return error ? <Failure title="This run could not be opened" error={error} /> : <Loading />;
});

function marksOf(view: RunView, review: RunReview, found: Span[]): Map<string, Range[]> {
  const marks = new Map<string, Range[]>();
  const add = (span: Span | null, kind: string): void => {
    if (!span) return;
    const ranges = marks.get(placeKey(span.place)) ?? [];
    ranges.push({ start: span.start, end: span.end, kind });
    marks.set(placeKey(span.place), ranges);
  };
  add(view.expected_first_seen, "sighting");
  openFlags(review.flags).forEach(({ span }) => add(span, "flagged"));
  [...view.labels, ...view.notes].forEach(({ span }) => add(span, "labelled"));
  found.forEach((span) => add(span, "found"));
  return marks;
}

function Run({ id, view, review, mode, onLeave }: Props & { view: RunView; review: RunReview }): ReactNode {
  const [position, go] = usePosition();
  const find = useFind(id, go);
  const [original, showOriginal] = useState<Original | null>(null);
  const [stretch, openStretch] = useState<Stretch | null>(null);
  const [showsThinking, showThinking] = useState(false);

  const sections = useMemo(() => [TASK, ...view.outline.map(({ path }) => path), END], [view.outline]);
  const current = nearestSection(sections, position.section ?? position.at);
  const step = !isPath(current) ? null : isStep(current) ? current : parentOf(current);
  const isBlind = mode === "blind";
  const bisection = useBisection(view, isBlind)?.bisection;
  const hasOutline = view.live || view.outline.length > 0;
  const sectionsOf = (said: { step: string | null }[]): Set<string> =>
    new Set(said.flatMap(({ step }) => (step ? [nearestSection(sections, step)] : [])));
  const ending = useMayGrow(view.summary)
    ? "No ending yet"
    : `Ending: ${ENDINGS[view.summary.ending].toLowerCase()}`;
  const sighting = view.expected_first_seen;
  const move = (by: number) => (): void => go(sections[sections.indexOf(current) + by] ?? current);
  const moveAmongCalls = (by: number) => (): void => {
    const call = isPath(position.at) && !isStep(position.at) ? lastNumber(position.at) + by : 1;
    const count = view.outline.find(({ path }) => path === step)?.call_count ?? 0;
    if (call >= 1 && call <= count) go(`${step}.${call}`);
  };
  useActions([
    { keys: ["J"], repeats: true, run: move(1) },
    { keys: ["K"], repeats: true, run: move(-1) },
    { keys: ["Shift J"], repeats: true, run: moveAmongCalls(1) },
    { keys: ["Shift K"], repeats: true, run: moveAmongCalls(-1) },
    { title: "Go to the task", keys: ["Home"], run: () => go(TASK) },
    { title: "Go to the ending", keys: ["End"], run: () => go(END) },
    { title: "Find in this run", keys: ["F", "Mod F"], run: () => find.open("run") },
    view.context && { title: "Search the context", keys: ["C"], run: () => find.open("context") },
    sighting && {
      title: "Go to where the expected answer first appears",
      keys: ["X"],
      run: () => go(sighting),
    },
    {
      title: showsThinking ? "Hide thinking" : "Show thinking",
      keys: ["H"],
      run: () => showThinking(!showsThinking),
    },
    !isBlind &&
      step !== null && {
        title: "Show the full prompt",
        keys: ["P"],
        run: () => showOriginal({ kind: "prompt", step }),
      },
    !isBlind &&
      !view.live && {
        title: "Show the raw record",
        keys: ["O"],
        run: () => showOriginal({ kind: "record", step }),
      },
    { keys: ["Esc"], run: () => (find.opened ? find.close() : stretch ? openStretch(null) : onLeave()) },
  ]);

  const loadText = useCallback(
    (place: Place, start: number, length: number) => commands.text(id, place, start, length),
    [id],
  );
  const marks = useMemo(
    () => marksOf(view, review, find.results?.matches ?? []),
    [view, review, find.results],
  );
  const reading = useMemo(
    () => ({ loadText, marks, focus: position.focus }),
    [loadText, marks, position.focus],
  );
  return (
    <div className="screen">
      <RunHeader
        view={view}
        review={review}
        mode={mode}
        tree={<WhoAskedWhom id={id} review={review} isBlind={isBlind} at={position.at} go={go} />}
        at={position.at}
        go={go}
        onFind={() => find.open("run")}
        stretch={stretch}
        onStretch={openStretch}
      />
      <div className={clsx("run-panes", !hasOutline && "bare")}>
        {hasOutline && (
          <Outline
            rows={view.outline}
            current={current}
            labelled={sectionsOf(view.labels)}
            flagged={sectionsOf(openFlags(review.flags))}
            decisive={sectionsOf(pinsOf(review))}
            sighting={sighting?.place.step ?? null}
            endName={view.live ? "Running…" : ending}
            chances={bisection?.steps}
            onOpen={go}
          >
            <Bisecting view={view} review={review} isBlind={isBlind} />
          </Outline>
        )}
        <div className="reader">
          <FindBar find={find} hasContext={view.context !== null} />
          <ReadingContext value={reading}>
            <Transcript
              id={id}
              view={view}
              review={review}
              isBlind={isBlind}
              position={position}
              current={current}
              showsThinking={showsThinking}
              go={go}
              onOriginal={showOriginal}
              onSearchContext={() => find.open("context")}
            />
          </ReadingContext>
        </div>
        <Inspector
          view={view}
          review={review}
          mode={mode}
          path={isPath(current) ? position.at : null}
          go={go}
        />
      </div>
      {original && <OriginalDialog run={id} original={original} onClose={() => showOriginal(null)} />}
    </div>
  );
}
