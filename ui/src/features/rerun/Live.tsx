import { LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "react-router";
import { runName } from "../../viewer/format";
import { paint } from "../../viewer/text/paint";
import { styles } from "../../viewer/text/syntax";
import { Turn } from "../../viewer/Turn";
import { runRoute } from "../routes";
import { cancelRerun, useLive } from "./rerunning";
import { StatusLine } from "./StatusLine";

const TAIL_CHARACTERS = 3000;

function Draft({ text }: { text: string }): ReactNode {
  return (
    <div className="text prose thinking">
      {paint(text, styles(text, "prose")).map(({ text, kinds }, index) => (
        <span key={index} className={kinds.join(" ")}>
          {text}
        </span>
      ))}
    </div>
  );
}

/** The end of a live run: what it waits for, and the replies that are not logged yet. */
export function LiveTail({ logged }: { logged: string[] }): ReactNode {
  const live = useLive();
  if (!live) return null;
  const writing = Object.entries(live.writing).filter(([step]) => !logged.includes(step));
  return (
    <>
      {writing.map(([step, text]) => (
        <Turn key={step} by={`Step ${step}`}>
          <Draft text={text.length > TAIL_CHARACTERS ? `…${text.slice(-TAIL_CHARACTERS)}` : text} />
        </Turn>
      ))}
      {live.warnings.map((text, index) => (
        <p key={index} className="callout">
          <TriangleAlert />
          {text}
        </p>
      ))}
      <p className="row muted" role="status">
        <LoaderCircle className="spin" />
        {live.isCancelling ? "Cancelling" : live.activity}
      </p>
      {live.status && <StatusLine status={live.status} />}
    </>
  );
}

/** Keeps a re-run in sight while the user looks at something else. */
export function RerunInSight(): ReactNode {
  const live = useLive();
  const isShown = useLocation().pathname.endsWith(`/${encodeURIComponent(live?.id ?? "")}`);
  if (!live || isShown) return null;
  return (
    <div role="status">
      <div className="row">
        <LoaderCircle className="spin" />
        <h3 className="clip grow">
          {live.original ? `Re-running: ${runName(live.original)}` : "Running a new question"}
        </h3>
        <Link className="link" to={runRoute(live.id)}>
          Watch
        </Link>
        <button className="link" disabled={live.isCancelling} onClick={cancelRerun}>
          Cancel
        </button>
      </div>
      <div className="clip muted">{live.activity}</div>
      {live.status && <StatusLine status={live.status} />}
    </div>
  );
}
