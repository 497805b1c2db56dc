import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "sonner/dist/styles.css";
import "./index.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, StrictMode, useEffect } from "react";
import { createRoot } from "react-dom/client";
import { createHashRouter, Navigate, useRouteError } from "react-router";
import { RouterProvider } from "react-router/dom";
import { connect, useConnection } from "../api/events";
import { cache } from "../api/queries";
import { keepToken } from "../api/transport";
import { listenForDrops } from "../platform/drops";
import { runActionFor } from "../kit/actions";
import { Failure } from "../kit/Notice";
import { restoreTheme } from "../kit/theme";
import { holdKey } from "../kit/typeahead";
import { AgreementScreen } from "../features/agreement/AgreementScreen";
import { AnswerScreen } from "../features/ask/AnswerScreen";
import { AskLayout } from "../features/ask/AskLayout";
import { PendingScreen } from "../features/ask/PendingScreen";
import { QuestionScreen } from "../features/ask/QuestionScreen";
import { CodebookScreen } from "../features/codebook/CodebookScreen";
import { CompareScreen } from "../features/compare/CompareScreen";
import { DiffScreen } from "../features/compare/DiffScreen";
import { CorrectionsScreen } from "../features/correct/CorrectionsScreen";
import { startImporting } from "../features/import/importing";
import { ImportScreen } from "../features/import/ImportScreen";
import { SourcesScreen } from "../features/import/SourcesScreen";
import { resumeWatching } from "../features/import/watching";
import { JudgeScreen } from "../features/judge/JudgeScreen";
import { BoardScreen } from "../features/notes/BoardScreen";
import { FiguresView } from "../features/overview/FiguresView";
import { MatrixView } from "../features/overview/MatrixView";
import { OverviewLayout } from "../features/overview/OverviewLayout";
import { RepeatsView } from "../features/overview/repeats/RepeatsView";
import { WithRuns } from "../features/overview/WithRuns";
import { PricesScreen } from "../features/prices/PricesScreen";
import { CountsScreen } from "../features/results/CountsScreen";
import { QueueScreen } from "../features/review/QueueScreen";
import { QueuesScreen } from "../features/review/QueuesScreen";
import { ReviewLayout } from "../features/review/ReviewLayout";
import { overviewRoute } from "../features/routes";
import { RunScreen } from "../features/run/RunScreen";
import { RunsScreen } from "../features/runs/RunsScreen";
import { ScoresScreen } from "../features/scores/ScoresScreen";
import { FindScreen } from "../features/similar/FindScreen";
import { ReplayScreen } from "../features/stories/ReplayScreen";
import { StoriesScreen } from "../features/stories/StoriesScreen";
import { StoryScreen } from "../features/stories/StoryScreen";
import { importWhatWasDropped, receiveDrop } from "../features/studies/switching";
import { App } from "./App";
import { NoToken } from "./Connection";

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
  { path: "notes", element: <BoardScreen /> },
  { path: "codebook", element: <CodebookScreen /> },
  { path: "similar", element: <FindScreen /> },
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
keepToken();
// First, so that no change falls between an answer and the listening.
await connect();

function Page(): ReactNode {
  const connection = useConnection();
  useEffect(() => void (connection === "open" && startWork()), [connection]);
  return connection === "no-token" ? <NoToken /> : <RouterProvider router={router} useTransitions={false} />;
}

let hasStarted = false;

function startWork(): void {
  if (hasStarted) return;
  hasStarted = true;
  void startImporting();
  void resumeWatching();
  importWhatWasDropped();
  listenForDrops(receiveDrop);
}

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={cache}>
        <Page />
      </QueryClientProvider>
    </StrictMode>,
  );
}
