import { useQuery } from "@tanstack/react-query";
import { Columns3, RefreshCw, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { commands, type EarlierVersions, type SourceView } from "../../api/bindings";
import { report } from "../../api/errors";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { HeldList } from "../../kit/HeldList";
import { KeyHints } from "../../kit/KeyHints";
import { ListHead } from "../../kit/ListHead";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { counted, fileSize, fileName, sentenceCase, whole } from "../../viewer/format";
import { importRoute, runsRoute } from "../routes";
import { DEMO } from "./demo";
import { chooseFolders, reread } from "./importing";
import { OpenQuestions } from "./Questions";
import { type Asked, DropDialog, ProblemsDialog, RemoveDialog } from "./SourceDialogs";
import { WatchList } from "./Watches";
import { chooseFolderToWatch } from "./watching";

const HEADINGS = ["File", "Format", "Size", "Runs", "Labels", "", ""];
const HINTS = { Enter: "its runs", R: "read again", C: "how it is read", P: "problems", Delete: "remove" };

export function SourcesScreen(): ReactNode {
  const navigate = useNavigate();
  // The files on disk change with no write to the study.
  const { data: all, error } = useQuery({ ...read("sources"), staleTime: 0 });
  const [filter, setFilter] = useState("");
  const [asked, ask] = useState<Asked | null>(null);
  const [earlier, askToDrop] = useState<EarlierVersions | null>(null);
  const [troubled, showProblems] = useState<string | null>(null);

  const remove = (sources: SourceView[], name: string): void => {
    const paths = sources.map(({ path }) => path);
    commands.removal(paths).then((removal) => ask({ paths, name, removal }), report);
  };
  const demo = all?.filter((source) => source.is_demo) ?? [];
  const changed = all?.filter((source) => source.on_disk === "changed").map(({ path }) => path) ?? [];
  useActions([demo.length > 0 && { title: "Remove the demo…", run: () => remove(demo, "the demo") }]);
  if (error) return <Failure title="The sources could not be listed" error={error} />;
  if (!all) return <Loading />;

  const shown = all.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
  const tools: Tools = {
    reread: ({ path }) => reread([path], askToDrop),
    earlier: ({ path, versions }) => versions > 1 && commands.earlierVersions([path]).then(askToDrop, report),
    replaced: ({ path }) => navigate(runsRoute(`is:replaced source:"${path}"`)),
    columns: ({ path }) => navigate(importRoute("", path)),
    problems: ({ path, problems }) => problems > 0 && showProblems(path),
    remove: (source) => remove([source], fileName(source.path)),
  };
  return (
    <div className="screen">
      <div className="screen-head">
        <div className="row">
          <h1>
            {shown.length < all.length && `${whole(shown.length)} of `}
            {counted(all.length, "source")}
          </h1>
          <span className="muted clip grow">The study keeps its own copy of each.</span>
          <input
            className="input source-filter"
            aria-label="Filter by path"
            placeholder="Filter by path"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            onKeyDown={(event) => ["Enter", "Escape"].includes(event.key) && event.currentTarget.blur()}
          />
          {filter.trim() !== "" && shown.length > 0 && (
            <button className="button" onClick={() => remove(shown, counted(shown.length, "file"))}>
              Remove these…
            </button>
          )}
          {changed.length > 0 && (
            <button className="button" onClick={() => reread(changed, askToDrop)}>
              Read {whole(changed.length)} changed again
            </button>
          )}
          {demo.length > 0 && (
            <button className="button" onClick={() => remove(demo, "the demo")}>
              Remove the demo…
            </button>
          )}
          {all.length > 0 && (
            <Link className="button" to={importRoute()}>
              How they are read
            </Link>
          )}
          <button className="button" onClick={chooseFolderToWatch}>
            Watch a folder…
          </button>
        </div>
        <OpenQuestions />
        <WatchList />
      </div>
      {shown.length > 0 ? (
        <HeldList
          label="Sources"
          identity={`sources ${filter}`}
          items={shown}
          rowHeight={44}
          rowClass="source-row"
          header={<ListHead rowClass="source-row" names={HEADINGS} />}
          cells={(source) => <Cells source={source} tools={tools} />}
          onOpen={({ path, runs, is_demo }) =>
            runs > 0 && navigate(runsRoute(`${is_demo ? `${DEMO} ` : ""}source:"${path}"`))
          }
          actions={[
            { title: "Read this source again", keys: ["R"], run: tools.reread },
            { title: "Show how this source is read", keys: ["C"], run: tools.columns },
            { title: "Show this source's problems", keys: ["P"], run: tools.problems },
            { title: "Drop this source's earlier versions…", keys: ["V"], run: tools.earlier },
            { title: "Remove this source…", keys: ["Delete", "Backspace"], run: tools.remove },
          ]}
        />
      ) : (
        <Notice title={all.length > 0 ? "No path holds that" : "Nothing has been imported"}>
          <button className="button" onClick={all.length > 0 ? () => setFilter("") : chooseFolders}>
            {all.length > 0 ? "Show all sources" : "Choose a folder"}
          </button>
        </Notice>
      )}
      <KeyHints hints={HINTS} />
      {asked && <RemoveDialog asked={asked} onClose={() => ask(null)} />}
      {earlier && <DropDialog earlier={earlier} onClose={() => askToDrop(null)} />}
      {troubled !== null && <ProblemsDialog path={troubled} onClose={() => showProblems(null)} />}
    </div>
  );
}

type Tools = Record<
  "reread" | "earlier" | "replaced" | "columns" | "problems" | "remove",
  (source: SourceView) => unknown
>;

function Cells({ source, tools }: { source: SourceView; tools: Tools }): ReactNode {
  const {
    path,
    runs,
    samples,
    labels,
    problems,
    versions,
    replaced,
    left_over: leftOver,
    on_disk: onDisk,
  } = source;
  const tool = (name: keyof Tools, className: string, title: string, children: ReactNode): ReactNode => (
    <button
      className={className}
      tabIndex={-1}
      title={title}
      aria-label={title}
      onClick={(event) => {
        event.stopPropagation();
        tools[name](source);
      }}
    >
      {children}
    </button>
  );
  return (
    <>
      <div role="gridcell" title={path}>
        <div className="clip">{fileName(path)}</div>
        <div className="clip small muted">
          {source.is_demo ? "The demo" : path.split(/[\\/]/).slice(-4, -1).join("/")}
        </div>
      </div>
      <div role="gridcell" className="clip muted">
        {source.format === "file" ? "Unknown" : sentenceCase(source.format)}
      </div>
      <div role="gridcell" className="muted">
        {fileSize(source.bytes)}
      </div>
      <div role="gridcell">
        {samples > 0 ? <span className="muted">{counted(samples, "sample")}</span> : whole(runs)}
      </div>
      <div role="gridcell">{labels > 0 && whole(labels)}</div>
      <div role="gridcell" className="row source-tags">
        {problems > 0 &&
          tool("problems", "tag caution", "Show the problems (P)", counted(problems, "problem"))}
        {onDisk === "changed" && <span className="tag caution">Changed on disk</span>}
        {onDisk === "missing" && <span className="tag">No longer on disk</span>}
        {replaced > 0 &&
          tool("replaced", "tag", "Show the runs that were replaced", `${whole(replaced)} replaced`)}
        {leftOver > 0
          ? tool(
              "earlier",
              "tag caution",
              "Drop the runs that the file no longer holds… (V)",
              `${whole(leftOver)} left over`,
            )
          : versions > 1 && tool("earlier", "tag", "Drop the earlier versions… (V)", `${versions} versions`)}
      </div>
      <div role="gridcell" className="row source-tools">
        {source.is_table && tool("columns", "icon-button", "Show how it is read (C)", <Columns3 />)}
        {onDisk !== "missing" && tool("reread", "icon-button", "Read again (R)", <RefreshCw />)}
        {tool("remove", "icon-button", "Remove (Delete)", <Trash2 />)}
      </div>
    </>
  );
}
