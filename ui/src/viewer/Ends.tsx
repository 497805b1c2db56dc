/** What stands before a run's steps, and after them. */

import { Scissors, Search, Target } from "lucide-react";
import type { ReactNode } from "react";
import type { QuestionSource, RunView, Span } from "../api/bindings";
import { Fold } from "./Fold";
import { counted, FIELDS, joined, UNSHOWN } from "./format";
import { hasFields, RunFields } from "./RunFields";
import { Verdict } from "./tags";
import { Passage } from "./text/Passage";
import { useFocusIn } from "./text/reading";
import { Turn } from "./Turn";

const SOURCES: Record<QuestionSource, string> = {
  dataset: "From the dataset. The model may have been given other wording.",
  other_run: "From another run of this sample. The model may have been given other wording.",
  input: "What the log has of the whole input, which holds the question.",
};

/** An exported page can neither search nor import, and so has no `onSearchContext` or `onRecord`. */
export function Task({ view, onSearchContext }: { view: RunView; onSearchContext?: () => void }): ReactNode {
  const { question, context, system_prompt: prompt, stated_context_chars: stated } = view;
  const contextFocus = useFocusIn(({ field }) => field === "context");
  const promptFocus = useFocusIn(({ field }) => field === "system_prompt");
  return (
    <>
      <div className="section-head">
        <h2>The task</h2>
      </div>
      <Turn by="Question">
        {question ? (
          <Passage slice={question} syntax="prose" lines={8} />
        ) : (
          <p className="aside">{context ? "Not logged apart; look for it in the context" : "Not logged"}</p>
        )}
        {view.question_source && <p className="small muted">{SOURCES[view.question_source]}</p>}
      </Turn>
      <Turn by="Context">
        {context ? (
          <div className="context">
            <Fold
              title={
                <span className="clip">
                  {joined(
                    counted(context.chars, "character"),
                    view.context_origin && `from ${view.context_origin}`,
                  )}
                </span>
              }
              reveal={contextFocus}
            >
              <div className="box code">
                <Passage slice={context} lines={20} />
              </div>
            </Fold>
            {onSearchContext && (
              <button className="quiet link" onClick={onSearchContext}>
                <Search />
                Search it
              </button>
            )}
          </div>
        ) : (
          <p className="aside">
            Not logged{stated !== null && `; the prompt says it had ${counted(stated, "character")}`}.
            {onSearchContext && " Import the dataset file to see it."}
          </p>
        )}
      </Turn>
      {prompt && (
        <Turn by="System">
          <Fold title={counted(prompt.chars, "character")} reveal={promptFocus}>
            <div className="thinking">
              <Passage slice={prompt} syntax="prose" lines={30} />
            </div>
          </Fold>
        </Turn>
      )}
    </>
  );
}

interface EndingProps {
  view: RunView;
  onOpen: (span: Span) => void;
  onRecord?: () => void;
}

export function Ending({ view, onOpen, onRecord }: EndingProps): ReactNode {
  const { summary, answer, expected, expected_first_seen: seen, expected_unshown: unshown } = view;
  const hasSteps = view.outline.length > 0;
  return (
    <>
      <div className="section-head">
        <h2>How it ended</h2>
        <Verdict run={summary} />
        {!hasSteps && onRecord && (
          <button className="quiet push" onClick={onRecord}>
            Raw record
          </button>
        )}
      </div>
      <p className="wrap">{view.ending}</p>
      <Turn by="Answer">
        {answer?.total ? (
          <div className="box answer">
            <Passage slice={answer} lines={30} />
          </div>
        ) : (
          <p className="aside">
            {summary.answer !== null
              ? "An empty answer"
              : summary.ending === "answered"
                ? "Not logged"
                : "None"}
          </p>
        )}
      </Turn>
      <Turn by="Expected">
        {expected ? (
          <div className="box answer">
            <Passage slice={expected} />
          </div>
        ) : (
          <p className="aside">Not known.{onRecord && " Import the results or dataset file to see it."}</p>
        )}
        {seen && (
          <button className="quiet link" onClick={() => onOpen(seen)}>
            <Target />
            First appears {seen.place.step ? `at step ${seen.place.step}` : "at the end"} (
            {FIELDS[seen.place.field].toLowerCase()})
          </button>
        )}
        {unshown?.unshown && (
          <button className="quiet link wrap" onClick={() => onOpen(unshown)}>
            <Scissors />
            At step {unshown.place.step} it was {UNSHOWN[unshown.unshown]}
          </button>
        )}
        {!seen && !unshown && expected && hasSteps && (
          <p className="aside">Not found in the steps, apart from any echo of the context.</p>
        )}
      </Turn>
      {!hasSteps && hasFields(view) && (
        <Turn by="Fields">
          <RunFields view={view} />
        </Turn>
      )}
    </>
  );
}
