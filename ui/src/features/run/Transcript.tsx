import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useCallback, useMemo } from "react";
import type { OutlineRow, RunReview, RunView } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading } from "../../kit/Notice";
import { CallsContext, codesByCall } from "../../viewer/calls/context";
import { Ending, Task } from "../../viewer/Ends";
import { duration, joined, usage } from "../../viewer/format";
import { END, isStep, parentOf, TASK } from "../../viewer/paths";
import { Step } from "../../viewer/Step";
import { DecisiveTag, FlagTag, LabelTags, OutcomeIcon } from "../../viewer/tags";
import { NestedFacts } from "../../viewer/tree/NestedFacts";
import { WatchedEnd } from "../import/Watches";
import { useMayGrow } from "../import/watching";
import { flagTip } from "../label/review";
import { openFlags, pinsOf } from "../label/review";
import { LiveTail } from "../rerun/Live";
import { openRerun } from "../rerun/rerunning";
import { useLastForkStep } from "../rerun/useLastForkStep";
import { blindSteps } from "./blind";
import type { Original } from "./OriginalDialog";
import { STRETCH, stepsAmong } from "./stretch";
import { useCallTree } from "./useCallTree";
import type { Go, Position } from "./usePosition";
import { useScrolling } from "./useScrolling";

interface Props {
  id: string;
  view: RunView;
  review: RunReview;
  isBlind: boolean;
  position: Position;
  current: string;
  showsThinking: boolean;
  go: Go;
  onOriginal: (original: Original) => void;
  onSearchContext: () => void;
}

export function Transcript({
  id,
  view,
  review,
  isBlind,
  position,
  current,
  showsThinking,
  go,
  onOriginal,
  onSearchContext,
}: Props): ReactNode {
  const { outline } = view;
  const mayGrow = useMayGrow(view.summary);
  const lastForkStep = useLastForkStep(view, isBlind);
  const canForkAt = (path: string): boolean => /^\d+$/.test(path) && Number(path) <= lastForkStep;
  const fork = (path: string): void => openRerun(view.summary, Number(path));
  useActions([
    canForkAt(current) && { title: "Fork from this step…", keys: ["Shift F"], run: () => fork(current) },
  ]);
  const showPrompt = useCallback((step: string) => onOriginal({ kind: "prompt", step }), [onOriginal]);
  const index =
    current === END || (view.live && current === TASK && !position.focus)
      ? outline.length - 1
      : outline.findIndex(({ path }) => path === current);
  const first = Math.floor(Math.max(index, 0) / STRETCH) * STRETCH;
  const rows = useMemo(() => outline.slice(first, first + STRETCH), [outline, first]);
  const paths = stepsAmong(rows);
  const {
    data: steps,
    error,
    isPlaceholderData,
  } = useQuery({
    ...read("steps", id, paths),
    placeholderData: keepPreviousData,
    select: isBlind ? blindSteps : undefined,
  });
  const { nodes, isLoading } = useCallTree(
    id,
    isBlind,
    rows.some((row) => !row.is_step),
  );
  const flags = useMemo(() => openFlags(review.flags), [review.flags]);
  const calls = useMemo(
    () => ({
      pick: (call: string) => go(call, false, parentOf(call)),
      labels: codesByCall(view.labels),
      flags: codesByCall(flags),
    }),
    [go, view.labels, flags],
  );
  const scrolling = useScrolling({
    position,
    current,
    go,
    isReady: !!steps && !isPlaceholderData && !isLoading,
    followsEnd: view.live || (mayGrow && current === END),
  });
  if (!steps) return error ? <Failure title="The steps could not be read" error={error} /> : <Loading />;

  const [before, after] = [outline[first - 1], outline[first + STRETCH]];
  const section = (name: string, level: number, children: ReactNode): ReactNode => (
    <section
      key={name}
      className="section"
      style={{ "--level": Math.min(level, 4) }}
      data-section={name}
      aria-current={name === current}
      onPointerUp={() => name !== current && go(name, false)}
    >
      {children}
    </section>
  );
  // A plain sub-call has no heading, so what is said of it stands at its step's.
  const standsAt =
    (path: string) =>
    ({ step }: { step: string | null }): boolean =>
      step === path ||
      (step !== null &&
        !isStep(step) &&
        parentOf(step) === path &&
        !outline.some((row) => row.path === step));
  const heading = ({ path, action }: OutlineRow): ReactNode => (
    <>
      <span className="section-number">{path}</span>
      <h2 className="wrap">{action.caption}</h2>
      {action.kind !== "talk" && <OutcomeIcon outcome={action.outcome} />}
      <DecisiveTag pins={pinsOf(review).filter(standsAt(path))} />
      <LabelTags labels={view.labels.filter(standsAt(path))} />
      {flags.filter(standsAt(path)).map((flag, index) => (
        <FlagTag key={index} code={flag.code} hint={flagTip(flag)} />
      ))}
    </>
  );
  const body = (row: OutlineRow): ReactNode => {
    const { path } = row;
    if (!row.is_step) {
      return (
        <>
          <div className="section-head">
            {heading(row)}
            <button className="quiet link push" onClick={() => go(parentOf(path))}>
              Started by step {parentOf(path)}
            </button>
          </div>
          <NestedFacts node={nodes?.find((node) => node.path === path)} flags={flags} />
        </>
      );
    }
    const step = steps.find((step) => step.path === path);
    return (
      <>
        <div className="section-head">
          {heading(row)}
          <span className="section-tools push">
            {canForkAt(path) && (
              <button className="quiet" title="Re-run from this step (Shift F)" onClick={() => fork(path)}>
                Fork
              </button>
            )}
            {!isBlind && (
              <button className="quiet" onClick={() => showPrompt(path)}>
                Full prompt
              </button>
            )}
            {!isBlind && !view.live && (
              <button className="quiet" onClick={() => onOriginal({ kind: "record", step: path })}>
                Raw record
              </button>
            )}
          </span>
          <span className="small muted number">
            {joined(step?.usage && usage(step.usage), row.seconds !== null && duration(row.seconds))}
          </span>
        </div>
        {step && (
          <Step
            step={step}
            showThinking={showsThinking}
            currentCall={parentOf(position.at) === path ? position.at : null}
            onOpen={go}
            onPrompt={isBlind ? undefined : showPrompt}
          />
        )}
      </>
    );
  };
  return (
    <div className="transcript" tabIndex={0} aria-label="Transcript" {...scrolling}>
      <div>
        {before ? (
          <button className="button stretch" onClick={() => go(before.path)}>
            Earlier steps, up to {before.path}
          </button>
        ) : (
          section(TASK, 0, <Task view={view} onSearchContext={onSearchContext} />)
        )}
        <CallsContext value={calls}>
          {rows.map((row) => section(row.path, row.level, body(row)))}
        </CallsContext>
        {after ? (
          <button className="button stretch" onClick={() => go(after.path)}>
            Later steps, from {after.path}
          </button>
        ) : (
          section(
            END,
            0,
            view.live ? (
              <LiveTail logged={outline.map(({ path }) => path)} />
            ) : mayGrow ? (
              <WatchedEnd />
            ) : (
              <Ending
                view={view}
                onOpen={go}
                onRecord={isBlind ? undefined : () => onOriginal({ kind: "record", step: null })}
              />
            ),
          )
        )}
      </div>
    </div>
  );
}
