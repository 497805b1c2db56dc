import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, ArrowRight, Keyboard } from "lucide-react";
import { type ReactNode, useState } from "react";
import { NavLink, Outlet, useMatch, useNavigate, useSearchParams } from "react-router";
import { Toaster } from "sonner";
import { messageOf, useDamage } from "../api/errors";
import { read } from "../api/queries";
import { isWindow } from "../api/transport";
import { useActions } from "../kit/actions";
import { Loading, Notice } from "../kit/Notice";
import { setTheme } from "../kit/theme";
import { CodesContext } from "../viewer/tags";
import { AskStatus } from "../features/ask/PendingScreen";
import { askRoute } from "../features/ask/routes";
import { SavedQueriesDialog } from "../features/codebook/SavedQueries";
import { PickedRun } from "../features/compare/pick";
import { CorrectDialog } from "../features/correct/CorrectDialog";
import { ExportDialog } from "../features/export/ExportDialog";
import { MergeDialog } from "../features/export/MergeDialog";
import { FileChooser } from "../features/files/FileChooser";
import { DemoLine } from "../features/import/DemoLine";
import { ImportMenu, ImportStatus } from "../features/import/Import";
import { WatchStatus } from "../features/import/Watches";
import { Welcome } from "../features/import/Welcome";
import { FieldLabelsDialog, openFieldLabels } from "../features/codebook/FieldLabelsDialog";
import { CodeFinder } from "../features/label/CodeFinder";
import { NoteDialog } from "../features/notes/NoteDialog";
import { RecoveryScreen } from "../features/recovery/RecoveryScreen";
import { StudyState } from "../features/recovery/StudyState";
import { RerunInSight } from "../features/rerun/Live";
import { RerunDialog } from "../features/rerun/RerunDialog";
import { rerunJob } from "../features/rerun/rerunning";
import { SweepsDialog, SweepStatus } from "../features/rerun/Sweeps";
import {
  correctionsRoute,
  findRestRoute,
  importRoute,
  notesRoute,
  overviewRoute,
  pairsRoute,
  pricesRoute,
  reviewRoute,
  runsRoute,
  scoresRoute,
  sourcesRoute,
} from "../features/routes";
import { SearchBox } from "../features/search/SearchBox";
import { storiesRoute } from "../features/stories/routes";
import { StudyDialogs } from "../features/studies/StudyDialogs";
import { StudyMenu } from "../features/studies/StudyMenu";
import { ConnectionLost } from "./Connection";
import { OtherJobs } from "./OtherJobs";
import { Shortcuts } from "./Shortcuts";

export function App(): ReactNode {
  const navigate = useNavigate();
  const query = useSearchParams()[0].get("q") ?? "";
  const [showsShortcuts, showShortcuts] = useState(false);
  useActions([
    { title: "Go to Overview", keys: ["Mod 1"], run: () => navigate(overviewRoute(query)) },
    { title: "Go to Runs", keys: ["Mod 2"], run: () => navigate(runsRoute(query)) },
    { title: "Go to Compare", keys: ["Mod 3"], run: () => navigate(pairsRoute(query)) },
    { title: "Go to Review", keys: ["Mod 4"], run: () => navigate(reviewRoute(query)) },
    { title: "Go to Notes", run: () => navigate(notesRoute(query)) },
    { title: "Go to Stories", keys: ["Mod 5"], run: () => navigate(storiesRoute) },
    { title: "Ask the traces…", keys: ["Mod J"], run: () => navigate(askRoute(query)) },
    { title: "Find the rest of a code", run: () => navigate(findRestRoute("", query)) },
    { title: "Go to Scores", run: () => navigate(scoresRoute(query)) },
    { title: "Go to Prices", run: () => navigate(pricesRoute) },
    { title: "Go to Corrections", run: () => navigate(correctionsRoute) },
    { title: "Take a field as labels…", run: openFieldLabels },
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
        <StudyMenu />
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
        <div className="history push">{isWindow && <History />}</div>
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
        <ConnectionLost />
        <DemoLine />
        <Screen />
      </main>
      <div className="tray">
        <PickedRun />
        <RerunInSight />
        <SweepStatus />
        <AskStatus />
        <ImportStatus />
        <OtherJobs />
      </div>
      <NoteDialog />
      <CodeFinder />
      <FieldLabelsDialog />
      <RerunDialog />
      <SweepsDialog />
      <CorrectDialog />
      <ExportDialog />
      <MergeDialog />
      <SavedQueriesDialog />
      <StudyDialogs />
      <FileChooser />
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

/** A browser has its own. */
function History(): ReactNode {
  const navigate = useNavigate();
  return (
    <>
      <button className="icon-button" aria-label="Back" title="Back" onClick={() => navigate(-1)}>
        <ArrowLeft />
      </button>
      <button className="icon-button" aria-label="Forward" title="Forward" onClick={() => navigate(1)}>
        <ArrowRight />
      </button>
    </>
  );
}

function Screen(): ReactNode {
  const { data: status, error } = useQuery(read("status"));
  const codes = useQuery(read("codeChoices")).data?.codes ?? [];
  const isOnSources = useMatch(sourcesRoute) !== null;
  const isOnImport = useMatch(importRoute()) !== null;
  const isRunning = rerunJob.useJob((live) => !!live?.id);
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
      {isWindow && <p>You can open another study from the menu at the top left.</p>}
    </Notice>
  );
}
