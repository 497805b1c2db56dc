import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate, useSearchParams } from "react-router";
import { toast } from "sonner";
import {
  commands,
  type FileKind,
  type ImportReport,
  type ImportSummary,
  type Overview,
} from "../../api/bindings";
import { report } from "../../api/errors";
import { saveFile } from "../../platform/files";
import { useActions } from "../../kit/actions";
import { Failure, Loading } from "../../kit/Notice";
import { counted, joined, whole } from "../../viewer/format";
import { importRoute, overviewRoute, sourcesRoute } from "../routes";
import { FileKinds } from "./FileKinds";
import { FoundConditions } from "./FoundConditions";
import { useImporting } from "./importing";
import { lastParts } from "./paths";
import { Questions } from "./Questions";
import { Reading } from "./Reading";
import { useWatches } from "./watching";

const MAPPING_FILE = "fathom-mapping.json";

/** What was found in the files whose paths begin with `within`, and how they are read. */
export function ImportScreen(): ReactNode {
  const navigate = useNavigate();
  const [parameters] = useSearchParams();
  const within = parameters.get("within") ?? "";
  const lastReport = useImporting((state) => state.lastReport);
  const ofWatches = useWatches().flatMap((watch) => watch.skipped);
  const own = lastReport?.within === within ? lastReport : null;
  const others = [...(lastReport?.skipped ?? []), ...ofWatches].filter(({ path }) => path.startsWith(within));
  const skipped = [...new Map([...(own?.skipped ?? []), ...others].map((it) => [it.path, it])).values()];
  const { data, error } = useQuery({
    queryKey: [["importSummary"], within, skipped],
    queryFn: async () => {
      const summary = await commands.importSummary(within, skipped);
      return { summary, overview: await commands.overview(summary.query) };
    },
    placeholderData: keepPreviousData,
  });
  const hasRuns = !!data?.overview.runs;
  const next = overviewRoute(hasRuns ? data.summary.query : "");
  const mapped = data?.summary.kinds.filter((kind) => kind.format !== null && kind.is_mapped) ?? [];
  const save = (): void => void saveMappings(within, mapped).catch(report);
  useActions([
    { keys: ["Enter"], run: () => navigate(next) },
    mapped.length > 0 && { title: "Save as a mapping file…", run: save },
  ]);
  if (error) return <Failure title="These files could not be summed up" error={error} />;
  if (!data) return <Loading />;

  const { summary, overview } = data;
  const asked = parameters.get("file") ?? "";
  const kind = summary.kinds.find(({ paths }) => paths.includes(asked)) ?? firstToShow(summary.kinds);
  const file = kind?.paths.includes(asked) ? asked : kind?.paths[0];
  const unread = summary.kinds
    .filter(({ state }) => state === "may_hold_runs" || state === "unreadable")
    .flatMap(({ paths }) => paths);
  const show = (path: string): void => void navigate(importRoute(within, path), { replace: true });
  return (
    <div className="screen import-screen">
      <div className="screen-head">
        <div className="row">
          <h1>{title(summary, overview)}</h1>
          {hasRuns && unread[0] && (
            <button className="tag caution" onClick={() => show(unread[0] ?? "")}>
              <TriangleAlert /> {counted(unread.length, "file")} not read
            </button>
          )}
          <Link className="button push" to={sourcesRoute}>
            All sources
          </Link>
          {mapped.length > 0 && (
            <button className="button" onClick={save}>
              Save as a mapping file
            </button>
          )}
          {hasRuns && (
            <Link className="button primary" to={next}>
              Open the overview <kbd>Enter</kbd>
            </Link>
          )}
        </div>
        <p className="muted wrap">
          <span title={within}>{origin(within, own, overview)}</span> {advice(summary, overview)}
        </p>
      </div>
      <div className="import-body">
        <Questions questions={summary.questions} />
        <div className="import-columns">
          <div className="import-found">
            {hasRuns && <FoundConditions overview={overview} />}
            <FileKinds summary={summary} shown={kind} show={show} />
          </div>
          {kind && file && <Reading key={kind.paths[0]} kind={kind} file={file} show={show} />}
        </div>
      </div>
    </div>
  );
}

/** What was worked out needs a look more than what is known. */
const firstToShow = (kinds: FileKind[]): FileKind | undefined =>
  kinds.find((kind) => kind.state === "read" && kind.is_mapped) ??
  kinds.find((kind) => kind.state === "read" || kind.state === "may_hold_runs");

function title({ samples }: ImportSummary, overview: Overview): string {
  if (overview.runs === 0)
    return samples > 0 ? `Found ${counted(samples, "sample")}, and no runs` : "Found no runs";
  const conditions = counted(overview.groups.flatMap((group) => group.conditions).length, "condition");
  return `Found ${counted(overview.runs, "run")}: ${counted(overview.samples, "sample")} under ${conditions}`;
}

function origin(within: string, own: ImportReport | null, { runs }: Overview): string {
  const name = lastParts(within, 3);
  const known =
    own && own.read.length > 0 && own.read.every((file) => file.unchanged) && own.runs_added === 0;
  const isPartlyNew = own && own.read.some((file) => file.unchanged) && own.runs_added < runs;
  const news = known ? "nothing is new" : isPartlyNew && `${whole(own.runs_added)} new`;
  return `${joined(name ? `In …/${name}` : "In the whole study", news)}.`;
}

function advice({ samples, kinds }: ImportSummary, { runs }: Overview): string {
  if (runs > 0)
    return "These are the figures that Fathom will work with. If they are not yours, change how the files are read; nothing is lost.";
  if (samples > 0)
    return "Runs that you import will take their question, context and expected answer from these.";
  if (kinds.some((kind) => kind.state === "may_hold_runs"))
    return "Say which field holds the answer, the score or the steps, and Fathom will remember it.";
  return "Fathom reads logs, results and datasets in JSON, JSON Lines and CSV, plain, gzipped or in a zip archive.";
}

async function saveMappings(within: string, kinds: FileKind[]): Promise<void> {
  const saved = await saveFile(
    { title: "Save the mapping", name: MAPPING_FILE, folder: within.replace(/[^\\/]*$/, "") },
    (path) =>
      commands.saveMappings(
        kinds.flatMap(({ paths }) => paths.slice(0, 1)),
        path,
      ),
  );
  if (!saved) return;
  const description =
    saved.name === MAPPING_FILE
      ? "An import of the folder that holds it will use it."
      : "Give it to fathom import --mapping.";
  toast(`Wrote ${saved.name}`, { description });
}
