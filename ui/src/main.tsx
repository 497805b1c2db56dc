import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "sonner/dist/styles.css";
import "./styles/index.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createHashRouter, Navigate, useRouteError } from "react-router";
import { RouterProvider } from "react-router/dom";
import { AgreementScreen } from "./agreement/AgreementScreen";
import { runActionFor } from "./app/actions";
import { App } from "./app/App";
import { cache, watchStudy } from "./app/backend";
import { Failure } from "./app/Notice";
import { overviewRoute } from "./app/routes";
import { restoreTheme } from "./app/theme";
import { holdKey } from "./app/typeahead";
import { AnswerScreen } from "./ask/AnswerScreen";
import { AskLayout } from "./ask/AskLayout";
import { PendingScreen } from "./ask/PendingScreen";
import { QuestionScreen } from "./ask/QuestionScreen";
import { CodebookScreen } from "./codebook/CodebookScreen";
import { CompareScreen } from "./compare/CompareScreen";
import { DiffScreen } from "./compare/DiffScreen";
import { CorrectionsScreen } from "./correct/CorrectionsScreen";
import { ImportScreen } from "./import/ImportScreen";
import { startImporting } from "./import/importing";
import { SourcesScreen } from "./import/SourcesScreen";
import { resumeWatching } from "./import/watching";
import { JudgeScreen } from "./judge/JudgeScreen";
import { FiguresView } from "./overview/FiguresView";
import { MatrixView } from "./overview/MatrixView";
import { OverviewLayout } from "./overview/OverviewLayout";
import { RepeatsView } from "./overview/repeats/RepeatsView";
import { WithRuns } from "./overview/WithRuns";
import { PricesScreen } from "./prices/PricesScreen";
import { CountsScreen } from "./results/CountsScreen";
import { QueueScreen } from "./review/QueueScreen";
import { QueuesScreen } from "./review/QueuesScreen";
import { ReviewLayout } from "./review/ReviewLayout";
import { RunScreen } from "./run/RunScreen";
import { RunsScreen } from "./runs/RunsScreen";
import { ScoresScreen } from "./scores/ScoresScreen";
import { ReplayScreen } from "./stories/ReplayScreen";
import { StoriesScreen } from "./stories/StoriesScreen";
import { StoryScreen } from "./stories/StoryScreen";

function Crash(): ReactNode {
  return <Failure title="This view could not be shown" error={useRouteError()} />;
}

const overviewViews = [
  { index: true, element: <WithRuns view={MatrixView} /> },
  { path: "figures", element: <WithRuns view={FiguresView} /> },
  { path: "repeats", element: <WithRuns view={RepeatsView} /> },
  { path: "scores", element: <ScoresScreen /> },
  { path: "prices", element: <PricesScreen /> },
  { path: "corrections", element: <CorrectionsScreen /> },
];
const reviewViews = [
  { index: true, element: <QueuesScreen /> },
  { path: "codebook", element: <CodebookScreen /> },
  { path: "counts", element: <CountsScreen /> },
  { path: "agreement", element: <AgreementScreen /> },
  { path: "judge", element: <JudgeScreen /> },
];
const askViews = [
  { index: true, element: <QuestionScreen /> },
  { path: "pending", element: <PendingScreen /> },
  { path: ":id", element: <AnswerScreen /> },
];
const screens = [
  { path: "overview", element: <OverviewLayout />, children: overviewViews },
  { path: "runs", element: <RunsScreen /> },
  { path: "runs/:id", element: <RunScreen /> },
  { path: "compare", element: <CompareScreen /> },
  { path: "compare/:a/:b", element: <DiffScreen /> },
  { path: "review", element: <ReviewLayout />, children: reviewViews },
  { path: "review/queue/:number/:place", element: <QueueScreen /> },
  { path: "stories", element: <StoriesScreen /> },
  { path: "stories/:id", element: <StoryScreen /> },
  { path: "ask", element: <AskLayout />, children: askViews },
  { path: "replay/:a/:b?", element: <ReplayScreen /> },
  { path: "import", element: <ImportScreen /> },
  { path: "sources", element: <SourcesScreen /> },
  { path: "*", element: <Navigate to={overviewRoute()} replace /> },
];
const router = createHashRouter([
  { element: <App />, children: [{ errorElement: <Crash />, children: screens }] },
]);

restoreTheme();
addEventListener("keydown", holdKey, { capture: true });
addEventListener("keydown", runActionFor);
void watchStudy();
void startImporting();
void resumeWatching();

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={cache}>
        <RouterProvider router={router} useTransitions={false} />
      </QueryClientProvider>
    </StrictMode>,
  );
}
