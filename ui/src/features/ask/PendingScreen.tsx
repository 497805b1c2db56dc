import { useQuery } from "@tanstack/react-query";
import { LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useMatch } from "react-router";
import type { Spent } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Notice } from "../../kit/Notice";
import { dollars } from "../../viewer/amounts";
import { counted, joined } from "../../viewer/format";
import { askJob } from "./asking";
import { Prose } from "./Prose";
import { askRoute, PENDING_ROUTE } from "./routes";

const TAIL_CHARACTERS = 1500;

const about = (isEstimate: boolean): string => (isEstimate ? "about " : "");

const spending = (spent: Spent): string =>
  joined(
    counted(spent.calls, "call"),
    about(spent.tokens_are_estimated) + counted(spent.tokens, "token"),
    spent.dollars !== null &&
      spent.unpriced_calls === 0 &&
      about(spent.dollars_are_estimated) + dollars(spent.dollars),
  );

function StepsSoFar({ id }: { id: string }): ReactNode {
  const { data: view } = useQuery(read("view", id));
  return (
    <ol className="ask-steps">
      {view?.outline.map(({ path, action }) => (
        <li key={path} className="row">
          <span className="muted number">{path}</span>
          <span className="clip">{action.caption}</span>
        </li>
      ))}
    </ol>
  );
}

export function PendingScreen(): ReactNode {
  const pending = askJob.useJob();
  useActions([pending && { title: "Cancel the question", keys: ["Mod ."], run: askJob.cancel }]);
  if (!pending)
    return (
      <Notice title="No question is being answered">
        <Link className="button" to={askRoute()}>
          Ask one
        </Link>
      </Notice>
    );
  const { question, liveId, writing, spent, warnings, activity, isCancelling } = pending;
  return (
    <div className="ask-page">
      <h1 className="wrap">{question}</h1>
      <div className="row">
        <LoaderCircle className="spin" />
        <span className="clip grow" role="status">
          {isCancelling ? "Cancelling" : activity}
        </span>
        <span className="small muted">{spent && spent.calls > 0 && spending(spent)}</span>
        <button className="button" disabled={isCancelling} onClick={askJob.cancel}>
          Cancel
        </button>
      </div>
      {warnings.map((text, index) => (
        <p key={index} className="callout">
          <TriangleAlert />
          {text}
        </p>
      ))}
      {liveId && <StepsSoFar id={liveId} />}
      {writing && (
        <div className="text prose ask-card muted">
          <Prose text={writing.length > TAIL_CHARACTERS ? `…${writing.slice(-TAIL_CHARACTERS)}` : writing} />
        </div>
      )}
    </div>
  );
}

/** Keeps a question in sight while the user looks at something else. */
export function AskStatus(): ReactNode {
  const pending = askJob.useJob();
  const isShown = useMatch(PENDING_ROUTE) !== null;
  if (!pending || isShown) return null;
  return (
    <div role="status">
      <div className="row">
        <LoaderCircle className="spin" />
        <h3 className="clip grow">Asking: {pending.question}</h3>
        <Link className="link" to={PENDING_ROUTE}>
          Watch
        </Link>
        <button className="link" disabled={pending.isCancelling} onClick={askJob.cancel}>
          Cancel
        </button>
      </div>
      <div className="clip muted">{pending.activity}</div>
    </div>
  );
}
