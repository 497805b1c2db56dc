import { FolderSync, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useActions } from "../../kit/actions";
import { counted, fileName } from "../../viewer/format";
import { importRoute, sourcesRoute } from "../routes";
import { keepWatching, stopWatching, useWatches } from "./watching";

/** In the top bar, for as long as a folder is watched. */
export function WatchStatus(): ReactNode {
  const watches = useWatches();
  useActions(
    watches.map(({ folder }) => ({
      title: `Stop watching ${fileName(folder)}`,
      run: () => stopWatching(folder),
    })),
  );
  const [first] = watches;
  if (!first) return null;
  const troubled = watches.find(({ trouble }) => trouble !== null);
  const skipped = watches.flatMap((watch) => watch.unknown_tables).length;
  const name = watches.length > 1 ? `${watches.length} folders` : fileName(first.folder);
  return (
    <Link
      className={`tag watch-status ${troubled ? "caution" : "right"}`}
      to={sourcesRoute}
      title={troubled?.trouble ?? watches.map(({ folder }) => folder).join("\n")}
    >
      {troubled ? <TriangleAlert /> : <FolderSync />}
      <span className="clip">
        {troubled ? `Not watching ${fileName(troubled.folder)}` : `Watching ${name}`}
      </span>
      {skipped > 0 && <span>· {skipped} skipped</span>}
    </Link>
  );
}

export function WatchList(): ReactNode {
  const watches = useWatches();
  if (watches.length === 0) return null;
  return (
    <ul className="watches" aria-label="Watched folders">
      {watches.map(({ folder, trouble, skipped, unknown_tables: tables }) => (
        <li key={folder} className="stack">
          <div className="row">
            {trouble === null ? <FolderSync /> : <TriangleAlert />}
            <b>{trouble === null ? "Watching" : "Not watching"}</b>
            <span className="clip grow" title={folder}>
              {folder}
            </span>
            {trouble !== null && (
              <button className="link" onClick={() => keepWatching(folder)}>
                Try again
              </button>
            )}
            <button className="link" onClick={() => stopWatching(folder)}>
              Stop watching
            </button>
          </div>
          {trouble !== null && <p className="callout">{trouble}</p>}
          {skipped.length > 0 && (
            <p className="row small">
              <Link className="link" to={importRoute(folder + (folder.startsWith("/") ? "/" : "\\"))}>
                {counted(skipped.length, "file")} skipped
              </Link>
              {tables.length > 0 && <span className="tag caution">{tables.length} may hold runs</span>}
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

/** In the place of a run's ending, while its log may still grow. */
export function WatchedEnd(): ReactNode {
  return (
    <>
      <div className="section-head">
        <h2>No ending yet</h2>
      </div>
      <p className="row muted" role="status">
        <FolderSync />
        <span>
          Its log is being watched, and new steps will appear here. <kbd>End</kbd> follows them.
        </span>
      </p>
    </>
  );
}
