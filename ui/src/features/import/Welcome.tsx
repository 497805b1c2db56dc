import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Status } from "../../api/bindings";
import { isWindow } from "../../api/transport";
import { counted, fileName } from "../../viewer/format";
import { sourcesRoute } from "../routes";
import { chooseFiles, chooseFolders, importSamples } from "./importing";
import { chooseFolderToWatch, useWatches } from "./watching";

export function Welcome({ status }: { status: Status }): ReactNode {
  const watched = useWatches().map(({ folder }) => fileName(folder));
  return (
    <div className="notice welcome">
      <div className="drop-hint">
        <div className="levels" aria-hidden>
          <i />
          <i />
          <i />
        </div>
        <h1>
          {watched.length > 0
            ? `Waiting for a first run in ${watched.join(", ")}`
            : "Drop a folder of logs here"}
        </h1>
        <p>
          Fathom works out how your logs, results and datasets are laid out, and shows you what it found.
          {isWindow
            ? " Nothing leaves this machine."
            : " What you drop is copied to the machine that runs Fathom."}
        </p>
        <div className="row">
          <button className="button primary" onClick={chooseFolders}>
            Choose a folder
          </button>
          <button className="button" onClick={chooseFiles}>
            Choose files
          </button>
          <button className="button" onClick={chooseFolderToWatch}>
            Watch a folder
          </button>
        </div>
      </div>
      <p>
        No logs at hand?{" "}
        <button className="link" onClick={importSamples}>
          Open the sample traces
        </button>
        : a scripted demo with labels and a story. It needs no key and no network.
      </p>
      {status.sources > 0 && (
        <p>
          This study has{" "}
          <Link className="link" to={sourcesRoute}>
            {counted(status.sources, "source")}
          </Link>
          , but no runs.
        </p>
      )}
      <span className="small muted wrap">This study is kept in {status.folder}</span>
    </div>
  );
}
