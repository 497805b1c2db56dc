import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useNavigate, useSearchParams } from "react-router";
import type { DatasetScores } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { counted, joined, whole } from "../../viewer/format";
import { ScoreField } from "../fields/ScoreField";
import { runsRoute, scoresRoute } from "../routes";
import { Disagreements } from "./Disagreements";
import { datasetScoresRoute, NO_DATASET } from "./queries";
import { Scorers } from "./Scorers";
import { Verdicts } from "./Verdicts";

export function ScoresScreen(): ReactNode {
  const navigate = useNavigate();
  const [parameters] = useSearchParams();
  const query = parameters.get("q") ?? "";
  const shown = parameters.get("shown")?.split(",") ?? [];
  const {
    data: datasets,
    error,
    isPlaceholderData,
  } = useQuery({ ...read("scores", query, shown), placeholderData: keepPreviousData });
  const index = Math.max(
    datasets?.findIndex(({ dataset }) => (dataset ?? NO_DATASET) === parameters.get("dataset")) ?? 0,
    0,
  );
  const [previous, scores, next] = [-1, 0, 1].map((step) => datasets?.[index + step]);
  const show = ({ dataset }: DatasetScores, ticked = shown): void =>
    void navigate(datasetScoresRoute(query, dataset, ticked), { replace: true });
  useActions([
    previous && { title: "Previous dataset", keys: ["["], run: () => show(previous) },
    next && { title: "Next dataset", keys: ["]"], run: () => show(next) },
  ]);

  if (error) return <Failure title="The scores could not be worked out" error={error} />;
  if (!datasets) return <Loading />;
  if (!scores) {
    return (
      <div className="screen">
        <ScoreField query={query} />
        <Verdicts />
        <Notice title="Nothing to score">
          <p>
            A scorer needs an answer and an expected answer, and no run{query && " that matches"} has both.
            Import the results table or the dataset that goes with the logs.
          </p>
          <Link className="button" to={query ? scoresRoute() : runsRoute()}>
            {query ? "Clear the search" : "Go to the runs"}
          </Link>
        </Notice>
      </div>
    );
  }
  return (
    <div className="scores">
      <nav className="score-datasets" aria-label="Datasets">
        {datasets.map(({ dataset, runs, disagreement_count }) => (
          <Link
            key={dataset ?? NO_DATASET}
            replace
            to={datasetScoresRoute(query, dataset, shown)}
            aria-current={dataset === scores.dataset}
          >
            <h3 className="clip" title={dataset ?? undefined}>
              {dataset ?? "No dataset"}
            </h3>
            <div className="small muted clip">
              {joined(counted(runs, "run"), disagreement_count > 0 && `${whole(disagreement_count)} differ`)}
            </div>
          </Link>
        ))}
      </nav>
      <div className="screen">
        <ScoreField query={query} />
        <Verdicts />
        <Scorers scores={scores} shown={shown} onShow={(ticked) => show(scores, ticked)} />
        {isPlaceholderData ? <Loading /> : <Disagreements scores={scores} />}
      </div>
    </div>
  );
}
