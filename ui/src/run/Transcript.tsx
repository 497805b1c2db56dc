import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo } from "react";
import { queries } from "../app/backend";
import { Failure, Loading } from "../app/Notice";
import type { OutlineRow, RunView } from "../bindings";
import { LiveTail } from "../rerun/Live";
import { Ending, Task } from "../viewer/Ends";
import { duration, joined, usage } from "../viewer/format";
import { END, parentOf, TASK } from "../viewer/paths";
import { Step } from "../viewer/Step";
import { LabelTag, OutcomeIcon } from "../viewer/tags";
import type { Original } from "./OriginalDialog";
import type { Go, Position } from "./usePosition";
import { useScrolling } from "./useScrolling";

/** A long run is read a stretch at a time, so that it opens as fast as a short one. */
const STRETCH = 40;

interface Props {
  id: string;
  view: RunView;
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
  position,
  current,
  showsThinking,
  go,
  onOriginal,
  onSearchContext,
}: Props): ReactNode {
  const { outline } = view;
  const index =
    current === END || (view.live && current === TASK && !position.focus)
      ? outline.length - 1
      : outline.findIndex(({ path }) => path === current);
  const first = Math.floor(Math.max(index, 0) / STRETCH) * STRETCH;
  const rows = useMemo(() => outline.slice(first, first + STRETCH), [outline, first]);
  const paths = rows.filter((row) => row.is_step).map(({ path }) => path);
  const {
    data: steps,
    error,
    isPlaceholderData,
  } = useQuery({ ...queries.steps(id, paths), placeholderData: keepPreviousData });
  const scrolling = useScrolling({
    position,
    current,
    go,
    isReady: !!steps && !isPlaceholderData,
    followsEnd: view.live,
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
  const heading = ({ path, action }: OutlineRow): ReactNode => (
    <>
      <span className="section-number">{path}</span>
      <h2 className="wrap">{action.caption}</h2>
      {action.kind !== "talk" && <OutcomeIcon outcome={action.outcome} />}
      {view.labels
        .filter(({ step }) => step === path)
        .map(({ id, code }) => (
          <LabelTag key={id}>{code}</LabelTag>
        ))}
    </>
  );
  const body = (row: OutlineRow): ReactNode => {
    const { path } = row;
    if (!row.is_step) {
      return (
        <div className="section-head">
          {heading(row)}
          <button className="quiet link push" onClick={() => go(parentOf(path))}>
            Started by step {parentOf(path)}
          </button>
        </div>
      );
    }
    const step = steps.find((step) => step.path === path);
    return (
      <>
        <div className="section-head">
          {heading(row)}
          <span className="section-tools push">
            <button className="quiet" onClick={() => onOriginal({ kind: "prompt", step: path })}>
              Full prompt
            </button>
            {!view.live && (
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
        {rows.map((row) => section(row.path, row.level, body(row)))}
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
            ) : (
              <Ending view={view} onOpen={go} onRecord={() => onOriginal({ kind: "record", step: null })} />
            ),
          )
        )}
      </div>
    </div>
  );
}
