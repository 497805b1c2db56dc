import type { ReactNode } from "react";
import { Link } from "react-router";
import type { JudgeProgress, JudgeReport, JudgeWork } from "../../api/bindings";
import { Problem } from "../../kit/Notice";
import { dollars } from "../../viewer/amounts";
import { counted, joined, short, whole } from "../../viewer/format";
import { pricesRoute } from "../routes";
import { type Purpose, judgeJob, useOutcome } from "./session";
import { Verdicts } from "./Verdicts";

interface Props {
  purpose: Purpose;
  title: string;
  subtitle?: string;
  /** What the button would start. */
  ahead: JudgeWork | null;
  action?: ReactNode;
  onRetry: (() => Promise<void>) | null;
  children?: ReactNode;
}

/** The trial or the batch: before, while and after it runs. */
export function Stage({ purpose, title, subtitle, ahead, action, onRetry, children }: Props): ReactNode {
  const running = judgeJob.useJob((job) => (job?.purpose === purpose ? job : null));
  const work = useOutcome((outcome) => (outcome?.purpose === purpose ? outcome : null));
  const hasFailures = work?.state === "ended" ? work.report.failed > 0 : purpose === "trial";
  return (
    <section className="panel stack" aria-label={title}>
      <div className="row panel-head">
        <h2>{title}</h2>
        <p className="small muted grow wrap">{subtitle}</p>
        {onRetry && hasFailures && (
          <button className="button" onClick={onRetry}>
            Retry the failed
          </button>
        )}
        {running ? (
          <button className="button" disabled={running.isCancelling} onClick={judgeJob.cancel}>
            {running.isCancelling ? "Stopping…" : "Stop"}
          </button>
        ) : (
          action
        )}
      </div>
      {running ? (
        <div className="judge-progress queue-progress stack" role="status">
          <progress max={running.progress?.total ?? 1} value={running.progress?.done ?? 0} />
          <p className="small muted">{running.progress ? tally(running.progress, purpose) : "Starting"}</p>
        </div>
      ) : (
        ahead && (ahead.calls > 0 || work?.state !== "ended") && <Cost work={ahead} />
      )}
      {work?.state === "refused" && <Problem error={work.error} />}
      {work?.state === "ended" && <Ending report={work.report} purpose={purpose} />}
      {children}
      {work?.state === "ended" && (
        <Verdicts
          runs={purpose === "trial" ? work.report.runs.filter((run) => run.error) : work.report.runs}
        />
      )}
    </section>
  );
}

export function Cost({ work }: { work: JudgeWork }): ReactNode {
  const { runs, calls, likely_tokens, likely_dollars, measured_calls } = work;
  if (calls === 0) return <p className="judge-cost">Every reply is saved, so this costs nothing.</p>;
  return (
    <p className="judge-cost">
      <b>
        {counted(calls, "call")}, about {short(likely_tokens)} tokens
        {likely_dollars !== null && ` and ${dollars(likely_dollars)}`}
      </b>{" "}
      <span className="small muted">
        {measured_calls > 0
          ? `Estimated from ${counted(measured_calls, "earlier call")}.`
          : "Guessed from the prompts’ length."}
        {calls < runs && ` ${counted(runs - calls, "reply is", "replies are")} already saved.`}{" "}
        {likely_dollars === null && (
          <Link className="link" to={pricesRoute}>
            No price is known.
          </Link>
        )}
      </span>
    </p>
  );
}

function tally(now: JudgeProgress, purpose: Purpose): string {
  const { total, done, cached, failed, verified, unverified, spent } = now;
  const about = (isEstimated: boolean): string => (isEstimated ? "about " : "");
  return joined(
    `${whole(done - failed)} of ${counted(total, "run")} judged`,
    failed > 0 && `${whole(failed)} failed`,
    cached > 0 && `${whole(cached)} from saved replies`,
    purpose === "batch" && counted(verified, "flag"),
    unverified > 0 && `${whole(unverified)} unverified`,
    spent.calls > 0 && `${about(spent.tokens_are_estimated)}${short(spent.tokens)} tokens`,
    spent.dollars !== null && about(spent.dollars_are_estimated) + dollars(spent.dollars),
  );
}

function Ending({ report, purpose }: { report: JudgeReport; purpose: Purpose }): ReactNode {
  return (
    <>
      <p className="judge-tally" role="status">
        {tally(report, purpose)}
      </p>
      {report.stopped && (
        <p className="callout">{report.stopped} The verdicts so far are kept: start again to go on.</p>
      )}
    </>
  );
}
