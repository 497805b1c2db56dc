import { Scale, Search } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "react-router";
import type { RunReview, RunView } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { CauseLine } from "../../viewer/CauseLine";
import { conditionName, isInvestigation, sampleName } from "../../viewer/format";
import { Trail } from "../../viewer/reading/Trail";
import type { Stretch } from "../../viewer/reading/words";
import { RunFacts } from "../../viewer/RunFacts";
import { RunPanels, showPanel } from "../../viewer/RunPanels";
import { RunTags, Verdict } from "../../viewer/tags";
import { AskButton } from "../ask/AskButton";
import { answerRoute, askAboutRoute } from "../ask/routes";
import { useRunActions } from "../compare/pick";
import { CauseButtons } from "../label/CauseButtons";
import { markSelection } from "../label/evidence";
import { cancelRerun, openRerun } from "../rerun/rerunning";
import { diffRoute, orderedDiffRoute, runRoute } from "../routes";
import { StoryButton } from "../stories/StoryButton";
import { WatchReplay } from "../stories/WatchReplay";
import type { Mode } from "./mode";
import { StretchPreview } from "./StretchPreview";
import type { Go } from "./usePosition";

interface Props {
  view: RunView;
  review: RunReview;
  mode: Mode;
  /** Who asked whom. */
  tree: ReactNode;
  at: string;
  go: Go;
  onFind: () => void;
  /** The stretch of the input that is open. */
  stretch: Stretch | null;
  onStretch: (stretch: Stretch | null) => void;
}

export function RunHeader({
  view,
  review,
  mode,
  tree,
  at,
  go,
  onFind,
  stretch,
  onStretch,
}: Props): ReactNode {
  const { summary: run, partner } = view;
  const isBlind = mode === "blind";
  const canRerun = mode === "reading" && !isInvestigation(run);
  const from = useLocation().pathname;
  const doubters = review.marks.filter(({ remark }) => remark.kind === "score_is_wrong");
  const runActions = useRunActions();
  useActions(
    view.live
      ? [{ title: "Cancel the re-run", keys: ["Mod ."], run: cancelRerun }]
      : [
          ...runActions.map((action) => !isBlind && { ...action, run: () => action.run(run) }),
          canRerun && {
            title: "Re-run this sample…",
            keys: ["Shift R"],
            run: () => openRerun(run),
          },
          view.timeline && { title: "Show the timeline", run: () => showPanel("timeline") },
          view.reading && { title: "Show what was read", run: () => showPanel("reading") },
          view.reading && {
            title: "Mark the selection as the evidence",
            keys: ["Shift V"],
            run: () => markSelection(run.id),
          },
        ],
  );
  const title = run.question ?? sampleName(run);
  return (
    <header className="screen-head run-header">
      <div className="row">
        <h1 className="clip" title={title}>
          {title}
        </h1>
        {view.live ? <span className="tag caution">Running</span> : <Verdict run={run} />}
        {doubters.length > 0 && (
          <span
            className="tag caution"
            title={`Marked by ${doubters.map(({ author }) => author).join(", ")}`}
          >
            <Scale />
            Score marked as wrong
          </span>
        )}
        <RunTags run={run} />
        <button className="icon-button push" title="Find in this run (F)" onClick={onFind}>
          <Search />
        </button>
        {!view.live && mode === "reading" && <AskButton to={askAboutRoute(run.id)} about="this run" />}
        {view.live ? (
          <WatchReplay />
        ) : (
          mode === "reading" && <StoryButton runs={[run]} at={{ run: run.id, section: at }} />
        )}
        {view.live ? (
          <button className="button" onClick={cancelRerun}>
            Cancel the re-run
          </button>
        ) : (
          <>
            {partner && (
              <Link className="button" to={orderedDiffRoute(run, partner)} state={{ from, run: run.id }}>
                Diff with {partner.id === run.parent ? "the original" : conditionName(partner).toLowerCase()}{" "}
                <kbd>D</kbd>
              </Link>
            )}
            {isInvestigation(run) && (
              <Link className="button primary" to={answerRoute(run.id)}>
                Answer and evidence
              </Link>
            )}
            {canRerun && (
              <button className="button primary" title="Shift R" onClick={() => openRerun(run)}>
                Re-run
              </button>
            )}
          </>
        )}
      </div>
      {!isBlind && (
        <CauseLine run={run} cause={view.cause} onOpen={go}>
          <CauseButtons run={run} />
        </CauseLine>
      )}
      {run.replaced && (
        <p className="callout replaced" role="note">
          <span>
            This run's file was written again, and{" "}
            {run.replaced_by ? "a newer run replaced it" : "you dropped the run"}. It keeps its labels, but
            counts in no list or figure.
          </span>
          {run.replaced_by && !isBlind && (
            <>
              <Link className="link push" to={runRoute(run.replaced_by)}>
                Open the newer run
              </Link>
              <Link className="link" to={diffRoute(run.id, run.replaced_by)}>
                Diff
              </Link>
            </>
          )}
        </p>
      )}
      <Trail parts={view.trail} onOpen={go} />
      <RunFacts view={view} isBlind={isBlind} />
      {!view.live && (
        <div className="row muted run-answers">
          {run.answer === null ? (
            <span>No answer</span>
          ) : (
            <>
              Answered{" "}
              <code className="clip" title={run.answer}>
                {run.answer || '""'}
              </code>
            </>
          )}
          {run.expected !== null && (
            <>
              Expected{" "}
              <code className="clip" title={run.expected}>
                {run.expected}
              </code>
            </>
          )}
        </div>
      )}
      <RunPanels view={view} current={at} onOpen={go} opened={stretch} onStretch={onStretch} tree={tree}>
        {stretch && (
          <StretchPreview run={run.id} stretch={stretch} onRead={go} onClose={() => onStretch(null)} />
        )}
      </RunPanels>
    </header>
  );
}
