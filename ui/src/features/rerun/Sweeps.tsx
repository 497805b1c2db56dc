import { useMutation, useQuery } from "@tanstack/react-query";
import { LoaderCircle, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { commands, type Sweep, type SweepTotals } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { Dialog } from "../../kit/Dialog";
import { dollars } from "../../viewer/amounts";
import { counted, joined, short, whole } from "../../viewer/format";
import { KeyField } from "../models/KeyField";
import { figuresRoute, overviewRoute, repeatsRoute, runsRoute } from "../routes";
import { STRATEGIES } from "./draft";
import { Results } from "./Results";
import { StatusLine } from "./StatusLine";
import { pauseSweep, resumeSweep, showSweeps, sweepJob, useSweeping } from "./sweeping";

const VIEWS = { Runs: runsRoute, Conditions: overviewRoute, Repeats: repeatsRoute, Figures: figuresRoute };

function described({ plan }: Sweep): string {
  const { from, strategies, depths, repeats } = plan;
  return joined(
    from.kind === "query"
      ? from.query || "every sample"
      : from.kind === "run"
        ? "one sample"
        : "a new question",
    plan.demo ? "demo model (scripted)" : plan.model,
    strategies.map((strategy) => STRATEGIES[strategy].name).join(", "),
    depths.length > 0 && `depth ${depths.join(", ")}`,
    plan.changes.fork && `forked at step ${plan.changes.fork.step}`,
    plan.design === "bisection" ? counted(repeats, "fork") : counted(repeats, "repeat"),
    plan.design === "controlled" && "with a control",
  );
}

interface TotalProps {
  name: string;
  now: number;
  step: string;
  /** Null leaves the total as it is. */
  onType: (total: number | null) => void;
}

function Total({ name, now, step, onType }: TotalProps): ReactNode {
  return (
    <label>
      {name}
      <input
        className="input"
        type="number"
        min={0}
        step={step}
        placeholder={String(now)}
        onChange={({ target }) => onType(target.value === "" ? null : Number(target.value))}
      />
    </label>
  );
}

function Resume({ sweep }: { sweep: Sweep }): ReactNode {
  const [key, setKey] = useState("");
  const more_forks = sweep.waiting > 0 ? null : (sweep.bisection?.forks_needed ?? null);
  const [totals, setTotals] = useState<SweepTotals>({ dollars: null, tokens: null });
  return (
    <form
      className="fields sweep-resume"
      onSubmit={(event) => {
        event.preventDefault();
        resumeSweep(sweep, key.trim() || null, { ...totals, more_forks });
      }}
    >
      {!sweep.plan.demo && (
        <>
          <div>
            <KeyField address={sweep.plan.address} typed={key} mustKeep={false} onType={setKey} />
          </div>
          <Total
            name="Dollars in all"
            now={sweep.plan.total_dollars}
            step="any"
            onType={(dollars) => setTotals({ ...totals, dollars })}
          />
          {sweep.token_limit !== null && (
            <Total
              name="Tokens in all"
              now={sweep.token_limit}
              step="1"
              onType={(tokens) => setTotals({ ...totals, tokens })}
            />
          )}
        </>
      )}
      <button className="button primary">
        {more_forks ? `Add ${counted(more_forks, "fork")}` : "Resume"}
      </button>
    </form>
  );
}

function Entry({ sweep }: { sweep: Sweep }): ReactNode {
  const working = sweepJob.useJob((working) => (working?.sweep.number === sweep.number ? working : null));
  const remove = useMutation({
    mutationFn: () => commands.removeSweep(sweep.number),
    onSuccess: sync,
    onError: report,
  });
  const isIdle = !working && !sweep.running;
  const state = working
    ? "Running"
    : sweep.running
      ? "Running elsewhere"
      : sweep.waiting > 0
        ? "Paused"
        : "Ended";
  const problems = [
    ...(isIdle && sweep.waiting > 0 && sweep.paused_because ? [sweep.paused_because] : []),
    ...(sweep.losses ? [sweep.losses] : []),
    ...sweep.skipped.map(({ runs, reason }) => `${counted(runs, "run")} skipped. ${reason}`),
  ];
  return (
    <li className="stack sweep">
      <div className="row">
        <h3>Sweep {sweep.number}</h3>
        <span className="grow muted">
          {joined(
            state,
            `${whole(sweep.done)} of ${counted(sweep.total, "run")}`,
            sweep.dollars !== null &&
              `about ${dollars(sweep.dollars)} of ${dollars(sweep.plan.total_dollars)}`,
            sweep.token_limit !== null && `${short(sweep.tokens)} of ${short(sweep.token_limit)} tokens`,
          )}
        </span>
        {sweep.done > 0 &&
          Object.entries(VIEWS).map(([name, route]) => (
            <Link key={name} className="link" to={route(sweep.query)} onClick={() => showSweeps(false)}>
              {name}
            </Link>
          ))}
        {working && (
          <button className="button" onClick={pauseSweep}>
            Pause
          </button>
        )}
        {isIdle && (
          <button className="quiet" title="Its runs stay in the study" onClick={() => remove.mutate()}>
            Remove
          </button>
        )}
      </div>
      <progress aria-label={`Sweep ${sweep.number}`} value={sweep.done} max={sweep.total} />
      <p className="small muted wrap">{described(sweep)}</p>
      <Results sweep={sweep} isUnderWay={!isIdle} />
      {working && <p className="clip">{working.next}</p>}
      {working?.status && <StatusLine status={working.status} />}
      {problems.map((text) => (
        <p key={text} className="row small lab-warning">
          <TriangleAlert />
          <span className="wrap">{text}</span>
        </p>
      ))}
      {isIdle && (sweep.waiting > 0 || !!sweep.bisection?.forks_needed) && <Resume sweep={sweep} />}
    </li>
  );
}

export function SweepsDialog(): ReactNode {
  const isOpen = useSweeping((state) => state.showsList);
  const { data: sweeps } = useQuery({ ...read("sweeps"), enabled: isOpen });
  if (!isOpen || !sweeps) return null;
  return (
    <Dialog title="Sweeps" width={720} onClose={() => showSweeps(false)}>
      {sweeps.length === 0 && (
        <p className="muted">
          There are none yet. Re-run a sample or a search with several depths, strategies or repeats.
        </p>
      )}
      <ul className="dialog-body">
        {[...sweeps]
          .sort((a, b) => b.number - a.number)
          .map((sweep) => (
            <Entry key={sweep.number} sweep={sweep} />
          ))}
      </ul>
    </Dialog>
  );
}

/** Keeps a sweep in sight: the one under way, or one that waits to be resumed. */
export function SweepStatus(): ReactNode {
  const { showsList } = useSweeping();
  const working = sweepJob.useJob();
  const [dismissed, dismiss] = useState(false);
  const { data: sweeps } = useQuery(read("sweeps"));
  const sweep = working?.sweep ?? sweeps?.findLast(({ waiting, running }) => waiting > 0 && !running);
  if (!sweep || showsList || (dismissed && !working)) return null;
  return (
    <div role="status" className="sweep-status">
      <div className="row">
        {working && <LoaderCircle className="spin" />}
        <h3 className="clip grow">
          Sweep {sweep.number}
          {!working && " is paused"}: {whole(sweep.done)} of {counted(sweep.total, "run")}
        </h3>
        <button className="link" onClick={() => showSweeps(true)}>
          Show
        </button>
        <button className="link" onClick={working ? pauseSweep : () => dismiss(true)}>
          {working ? "Pause" : "Hide"}
        </button>
      </div>
      {working && <div className="clip muted">{working.next}</div>}
    </div>
  );
}
