/** What a controlled sweep or a bisection shows. */

import { useMutation } from "@tanstack/react-query";
import { Fragment, type ReactNode } from "react";
import { Link } from "react-router";
import { type Bisection, commands, type Effect, type ScoredRuns, type Sweep } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { Chance } from "../../viewer/Chance";
import { diffRoute, runRoute } from "../routes";
import { showSweeps } from "./sweeping";

/** Beyond this, a side's runs are better seen as a list. */
const MOST_DOTS = 30;

const leave = (): void => showSweeps(false);

function Side({
  name,
  runs,
  original,
}: {
  name: string;
  runs: ScoredRuns;
  original: string | null;
}): ReactNode {
  const dot = ({ id, is_right }: ScoredRuns["runs"][number]): ReactNode => {
    const verdict = is_right === null ? "unscored" : is_right ? "right" : "wrong";
    const to = original ? diffRoute(original, id) : runRoute(id);
    const title = `Run ${id}: ${verdict}`;
    return (
      <Link
        key={id}
        className={`run-dot is-${verdict}`}
        to={to}
        title={title}
        aria-label={title}
        onClick={leave}
      />
    );
  };
  return (
    <>
      <span>{name}</span>
      <Chance runs={runs} />
      <span className="run-dots">{runs.runs.length <= MOST_DOTS && runs.runs.map(dot)}</span>
    </>
  );
}

function Verdict({ sentence, caveats }: Effect | Bisection): ReactNode {
  return (
    <>
      <p className="sweep-verdict">{sentence}</p>
      {caveats.length > 0 && <p className="small muted">{caveats.join(" ")}</p>}
    </>
  );
}

export function PinButton({ sweep }: { sweep: Sweep }): ReactNode {
  const pin = useMutation({
    mutationFn: () => commands.pinDecisiveStep(sweep.number),
    onSuccess: sync,
    onError: report,
  });
  const step = sweep.bisection?.decisive_step;
  return (
    step && (
      <button className="button" disabled={pin.isSuccess} onClick={() => pin.mutate()}>
        {pin.isSuccess ? "Pinned" : `Pin step ${step}`}
      </button>
    )
  );
}

export function Results({ sweep, isUnderWay }: { sweep: Sweep; isUnderWay: boolean }): ReactNode {
  const { plan, effects, bisection } = sweep;
  const original = plan.from.kind === "run" ? plan.from.run : null;
  return (
    <>
      {effects.map((effect) => (
        <Fragment key={effect.changed_name}>
          {/* Stopping a test when it looks good would make its p-value too small. */}
          {!isUnderWay && <Verdict {...effect} />}
          <div className="sweep-sides">
            <Side name={effect.changed_name} runs={effect.changed} original={original} />
            <Side name={effect.control_name} runs={effect.control} original={original} />
          </div>
        </Fragment>
      ))}
      {bisection && (
        <>
          {!isUnderWay && <Verdict {...bisection} />}
          <div className="sweep-sides">
            {bisection.steps.map((forks) => (
              <Side key={forks.step} name={`From step ${forks.step}`} runs={forks} original={original} />
            ))}
          </div>
          <div className="row">
            {!isUnderWay && <PinButton sweep={sweep} />}
            <Link className="link" to={runRoute(bisection.run, bisection.decisive_step)} onClick={leave}>
              See it beside the run’s steps
            </Link>
          </div>
        </>
      )}
    </>
  );
}
