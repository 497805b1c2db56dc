import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { commands, type JudgePlan, type JudgeRequest } from "../../api/bindings";
import { readWith } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Loading, Problem } from "../../kit/Notice";
import { useSettled } from "../../kit/useSettled";
import { counted } from "../../viewer/format";
import { isChosen, useModelChoice } from "../models/ModelPicker";
import { codebookRoute, countsRoute, reviewRoute } from "../routes";
import { JudgeForm } from "./JudgeForm";
import { Judges } from "./Judges";
import { requestOf, start, useSettings, judgeJob } from "./session";
import { Stage } from "./Stage";
import { TrialFigures } from "./TrialFigures";

export function JudgeScreen(): ReactNode {
  const initialQuery = useSearchParams()[0].get("q") ?? "";
  return <Judge key={initialQuery} initialQuery={initialQuery} />;
}

function Judge({ initialQuery }: { initialQuery: string }): ReactNode {
  const [query, setQuery] = useState(initialQuery);
  const [model, setModel] = useModelChoice();
  const settings = useSettings();
  const isRunning = judgeJob.useJob((running) => running !== null);
  const request = useMemo(() => requestOf(query, model, settings), [query, model, settings]);
  const settled = useSettled(request);
  const keyless = { ...settled, model: { ...settled.model, api_key: null } };
  const plan = useQuery({
    ...readWith(["judgePlan"], [keyless], () => commands.judgePlan(settled)),
    // Every verdict changes the study, and planning again each time would slow the batch.
    enabled: isChosen(settled.model) && !isRunning,
    placeholderData: keepPreviousData,
  });
  const isCurrent = settled === request && !plan.isPlaceholderData;
  return (
    <div className="judge">
      <JudgeForm query={query} onQuery={setQuery} model={model} onModel={setModel} disabled={isRunning} />
      <div className="judge-stages">
        {!isChosen(model) ? (
          <Introduction />
        ) : plan.error ? (
          <Problem error={plan.error} />
        ) : plan.data ? (
          <Stages plan={plan.data} request={request} canStart={isCurrent && !isRunning} />
        ) : isRunning ? (
          <Running />
        ) : (
          <Loading />
        )}
        <Judges query={query} />
      </div>
    </div>
  );
}

function Introduction(): ReactNode {
  return (
    <section className="panel stack">
      <h2>Let a model suggest codes</h2>
      <p>
        It reads each run with your{" "}
        <Link className="link" to={codebookRoute()}>
          codebook
        </Link>
        ’s definitions and pinned examples, and must quote its evidence. A suggestion whose quote is in the
        run becomes a flag under the model’s name. Only you make labels.
      </p>
      <p className="muted">Choose a model to see what it would cost. No run is sent until you start.</p>
    </section>
  );
}

interface StagesProps {
  plan: JudgePlan;
  request: JudgeRequest;
  canStart: boolean;
}

function Stages({ plan, request, canStart }: StagesProps): ReactNode {
  const { trial, trial_work, trial_obstacle, batch, obstacle } = plan;
  const isTried =
    trial !== null && trial_work.calls === 0 && trial.runs + trial.unreadable >= trial_work.runs;
  const offersTrial = !trial_obstacle && !isTried;
  const [canTry, canJudge] = [canStart && offersTrial, canStart && !obstacle];
  const tryIt = (): Promise<void> => start("trial", request);
  const judge = (): Promise<void> => start("batch", request);
  useActions([
    canTry && { title: "Try the judge on reviewed runs", run: tryIt },
    canJudge && { title: "Judge the runs", run: judge },
  ]);
  return (
    <>
      <Stage
        purpose="trial"
        title="Trial"
        subtitle="the judge against your reviews; it raises no flags"
        ahead={offersTrial ? trial_work : null}
        onRetry={canStart && trial?.unreadable ? () => start("trial", { ...request, retry: true }) : null}
        action={
          offersTrial && (
            <button className={trial ? "button" : "button primary"} disabled={!canTry} onClick={tryIt}>
              Try on {counted(trial_work.runs, "reviewed run")}
            </button>
          )
        }
      >
        {trial && <TrialFigures trial={trial} />}
        {trial_obstacle && (
          <p className="muted">
            {trial_obstacle}{" "}
            <Link className="link" to={reviewRoute(request.query)}>
              Start reviewing →
            </Link>
          </p>
        )}
      </Stage>
      <Stage
        purpose="batch"
        title="Batch"
        subtitle={`sends the runs and ${counted(plan.examples, "pinned example")} to ${plan.host}, in ${plan.window_in_words}`}
        ahead={batch.runs > 0 ? batch : null}
        onRetry={canJudge ? () => start("batch", { ...request, retry: true }) : null}
        action={
          <button
            className={trial || !offersTrial ? "button primary" : "button"}
            disabled={!canJudge}
            onClick={judge}
          >
            Judge {counted(batch.runs, "run")}
          </button>
        }
      >
        {obstacle ? (
          <p className="callout">{obstacle}</p>
        ) : (
          !trial?.runs && (
            <p className="muted">
              This judge has had no trial. As you review its runs,{" "}
              <Link className="link" to={countsRoute(request.query)}>
                Counts
              </Link>{" "}
              measures it.
            </p>
          )
        )}
      </Stage>
    </>
  );
}

/** For work that began under other settings than the form now shows. */
function Running(): ReactNode {
  const purpose = judgeJob.useJob((running) => running?.purpose ?? "batch");
  return (
    <Stage purpose={purpose} title={purpose === "trial" ? "Trial" : "Batch"} ahead={null} onRetry={null} />
  );
}
