import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, ArrowRight, Keyboard } from "lucide-react";
import { type ReactNode, useState } from "react";
import { NavLink, Outlet, useMatch, useNavigate, useSearchParams } from "react-router";
import { Toaster } from "sonner";
import { AskStatus } from "../features/ask/PendingScreen";
import { askRoute } from "../features/ask/routes";
import { SavedQueriesDialog } from "../features/codebook/SavedQueries";
import { PickedRun } from "../features/compare/pick";
import { CorrectDialog } from "../features/correct/CorrectDialog";
import { ExportDialog } from "../features/export/ExportDialog";
import { MergeDialog } from "../features/export/MergeDialog";
import { DemoLine } from "../features/import/DemoLine";
import { ImportMenu, ImportStatus } from "../features/import/Import";
import { WatchStatus } from "../features/import/Watches";
import { Welcome } from "../features/import/Welcome";
import { NewCodeDialog } from "../features/label/NewCodeDialog";
import { NoteDialog } from "../features/label/NoteDialog";
import { useDamage } from "../api/damage";
import { RecoveryScreen } from "../features/recovery/RecoveryScreen";
import { StudyState } from "../features/recovery/StudyState";
import { RerunDialog } from "../features/rerun/RerunDialog";
import { RerunInSight } from "../features/rerun/Live";
import { useRerunning } from "../features/rerun/rerunning";
import { SweepsDialog, SweepStatus } from "../features/rerun/Sweeps";
import { SearchBox } from "../features/search/SearchBox";
import { storiesRoute } from "../features/stories/routes";
import { CodesContext } from "../viewer/tags";
import { useActions } from "../kit/actions";
import { messageOf, queries } from "../api/backend";
import { Loading, Notice } from "../kit/Notice";
import {
  correctionsRoute,
  importRoute,
  overviewRoute,
  pairsRoute,
  pricesRoute,
  reviewRoute,
  runsRoute,
  scoresRoute,
  sourcesRoute,
} from "../features/routes";
import { Shortcuts } from "./Shortcuts";
import { setTheme } from "../kit/theme";

export function App(): ReactNode {
  const navigate = useNavigate();
  const query = useSearchParams()[0].get("q") ?? "";
  const [showsShortcuts, showShortcuts] = useState(false);
  useActions([
    { title: "Go to Overview", keys: ["Mod 1"], run: () => navigate(overviewRoute(query)) },
    { title: "Go to Runs", keys: ["Mod 2"], run: () => navigate(runsRoute(query)) },
    { title: "Go to Compare", keys: ["Mod 3"], run: () => navigate(pairsRoute(query)) },
    { title: "Go to Review", keys: ["Mod 4"], run: () => navigate(reviewRoute(query)) },
    { title: "Go to Stories", keys: ["Mod 5"], run: () => navigate(storiesRoute) },
    { title: "Ask the traces…", keys: ["Mod J"], run: () => navigate(askRoute(query)) },
    { title: "Go to Scores", run: () => navigate(scoresRoute(query)) },
    { title: "Go to Prices", run: () => navigate(pricesRoute) },
    { title: "Go to Corrections", run: () => navigate(correctionsRoute) },
    { keys: ["Alt ←", "Mod ["], run: () => navigate(-1) },
    { keys: ["Alt →", "Mod ]"], run: () => navigate(1) },
    { title: "Keyboard shortcuts", keys: ["?"], run: () => showShortcuts(true) },
    { title: "Theme: light", run: () => setTheme("light") },
    { title: "Theme: dark", run: () => setTheme("dark") },
    { title: "Theme: follow the system", run: () => setTheme("system") },
  ]);
  return (
    <div className="app">
      <header className="top-bar">
        <span className="brand">Fathom</span>
        <nav className="tabs" aria-label="Screens">
          <NavLink to={overviewRoute(query)}>Overview</NavLink>
          <NavLink to={runsRoute(query)}>Runs</NavLink>
          <NavLink to={pairsRoute(query)}>Compare</NavLink>
          <NavLink to={reviewRoute(query)}>Review</NavLink>
          <NavLink to={storiesRoute}>Stories</NavLink>
          <NavLink to={askRoute(query)}>Ask</NavLink>
        </nav>
        <StudyState />
        <WatchStatus />
        <div className="history push">
          <button className="icon-button" aria-label="Back" title="Back" onClick={() => navigate(-1)}>
            <ArrowLeft />
          </button>
          <button className="icon-button" aria-label="Forward" title="Forward" onClick={() => navigate(1)}>
            <ArrowRight />
          </button>
        </div>
        <SearchBox />
        <ImportMenu />
        <button
          className="icon-button"
          aria-label="Keyboard shortcuts"
          title="Keyboard shortcuts (?)"
          onClick={() => showShortcuts(true)}
        >
          <Keyboard />
        </button>
      </header>
      <main>
        <DemoLine />
        <Screen />
      </main>
      <div className="tray">
        <PickedRun />
        <RerunInSight />
        <SweepStatus />
        <AskStatus />
        <ImportStatus />
      </div>
      <NoteDialog />
      <NewCodeDialog />
      <RerunDialog />
      <SweepsDialog />
      <CorrectDialog />
      <ExportDialog />
      <MergeDialog />
      <SavedQueriesDialog />
      {showsShortcuts && <Shortcuts onClose={() => showShortcuts(false)} />}
      <Toaster
        position="bottom-center"
        gap={8}
        visibleToasts={2}
        toastOptions={{ unstyled: true, className: "toast" }}
      />
    </div>
  );
}

function Screen(): ReactNode {
  const { data: status, error } = useQuery(queries.status());
  const { data: codes = [] } = useQuery(queries.codebook());
  const isOnSources = useMatch(sourcesRoute) !== null;
  const isOnImport = useMatch(importRoute()) !== null;
  const isRunning = useRerunning(({ live }) => live !== null);
  const isDamaged = useDamage(({ isMet }) => isMet);
  if (isDamaged) return <RecoveryScreen isOpen={!!status && !error} />;
  if (status?.runs === 0 && !isOnSources && !isOnImport && !isRunning) return <Welcome status={status} />;
  if (status)
    return (
      <CodesContext value={codes}>
        <Outlet />
      </CodesContext>
    );
  if (!error) return <Loading />;
  return (
    <Notice title="The study could not be opened">
      <p role="alert">{messageOf(error)}</p>
      <p>
        You can start Fathom with another study: <code>fathom --study DIR open</code>
      </p>
    </Notice>
  );
}
