import * as Menu from "@radix-ui/react-dropdown-menu";
import { ChevronDown, FolderInput } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useNavigate } from "react-router";
import type { ImportPhase } from "../../api/bindings";
import { useIsDragging } from "../../platform/drops";
import { useActions } from "../../kit/actions";
import { keyLabel } from "../../kit/keys";
import { fileName } from "../../viewer/format";
import { packStudy } from "../export/files";
import { openNewQuestion } from "../rerun/rerunning";
import { showSweeps } from "../rerun/sweeping";
import { importRoute, overviewRoute, sourcesRoute } from "../routes";
import { DEMO } from "./demo";
import { chooseFiles, chooseFolders, importJob, importSamples, useImporting } from "./importing";
import { chooseFolderToWatch } from "./watching";

export function ImportMenu(): ReactNode {
  const within = useImporting((state) => state.lastReport?.within);
  const navigate = useNavigate();
  const openDemo = (): Promise<void> => importSamples().then(() => navigate(overviewRoute(DEMO)));
  const choices = [
    { title: "Import files…", keys: ["Mod O"], run: chooseFiles },
    { title: "Import a folder…", keys: ["Mod Shift O"], run: chooseFolders },
    { title: "Watch a folder…", keys: [], run: chooseFolderToWatch },
    { title: "Open the sample traces (scripted demo)", keys: [], run: openDemo },
    { title: "Show how the files are read", keys: [], run: () => navigate(importRoute(within)) },
    { title: "Show the sources", keys: ["Mod 6"], run: () => navigate(sourcesRoute) },
    { title: "Run a new question…", keys: [], run: openNewQuestion },
    { title: "Show the sweeps", keys: [], run: () => showSweeps(true) },
    { title: "Pack the whole study…", keys: [], run: packStudy },
  ];
  useActions(choices);
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="button">
        Import <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu" align="end" sideOffset={4}>
          {choices.map(({ title, keys, run }) => (
            <Menu.Item key={title} onSelect={() => run()}>
              <span className="grow">{title}</span>
              {keys.map((key) => (
                <kbd key={key}>{keyLabel(key)}</kbd>
              ))}
            </Menu.Item>
          ))}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

const PHASES: Record<ImportPhase, string> = {
  waiting: "Waiting for another import",
  copying: "Copying",
  reading: "Reading",
  joining: "Joining scores and pairing runs",
  flagging: "Looking for failures",
};

export function ImportStatus(): ReactNode {
  const { lastReport, isReportDue } = useImporting();
  const { progress, canCancel } = importJob.useJob() ?? {};
  const isDragging = useIsDragging();
  const navigate = useNavigate();
  useEffect(() => {
    if (!isReportDue) return;
    useImporting.setState({ isReportDue: false });
    // Else Enter, which leaves that screen, would open the Import menu again.
    document.querySelector<HTMLElement>(".top-bar button:focus")?.blur();
    void navigate(importRoute(lastReport?.within));
  }, [isReportDue, lastReport, navigate]);
  return (
    <>
      {progress && (
        <div className="stack import-progress" role="status">
          <div className="row">
            <span className="clip grow" title={progress.path ?? undefined}>
              {PHASES[progress.phase]}{" "}
              <span className="muted">{progress.path && fileName(progress.path)}</span>
            </span>
            {canCancel && (
              <button className="link" onClick={importJob.cancel}>
                Cancel
              </button>
            )}
          </div>
          <progress value={progress.total > 0 ? progress.done / progress.total : undefined} />
        </div>
      )}
      {isDragging && (
        <div className="drop-target">
          <FolderInput />
          <h1>Drop to import</h1>
        </div>
      )}
    </>
  );
}
