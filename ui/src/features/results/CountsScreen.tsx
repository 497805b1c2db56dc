import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link, useNavigate, useSearchParams } from "react-router";
import type { LabelResults } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { KeyHints } from "../../kit/KeyHints";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { Segmented } from "../../kit/Segmented";
import { counted, whole } from "../../viewer/format";
import { ExportButton, openExport } from "../export/ExportDialog";
import { countsRoute, reviewRoute } from "../routes";
import { AuthorSelect, useAuthor } from "./author";
import { CountsTable, type Measure } from "./CountsTable";
import { Detectors } from "./Detectors";
import { JudgeResults } from "./JudgeResults";
import { QueueSelect } from "./QueueSelect";
import { Recheck } from "./Recheck";
import { Together } from "./Together";

export function CountsScreen(): ReactNode {
  const navigate = useNavigate();
  const query = useSearchParams()[0].get("q") ?? "";
  const { author, authors, choose } = useAuthor(query);
  const { data: results, error } = useQuery({
    ...read("labelResults", query, author ?? null),
    enabled: author !== undefined,
    placeholderData: keepPreviousData,
  });
  useActions([
    authors.length > 0 && {
      title: "Count the next author’s labels",
      keys: ["A"],
      run: () => choose(authors[authors.findIndex((name) => name === author) + 1] ?? null),
    },
    { title: "Export the table…", keys: ["E"], run: openExport },
    query !== "" && { title: "Clear the search", keys: ["Esc"], run: () => navigate(countsRoute()) },
  ]);

  if (error) return <Failure title="The codes could not be counted" error={error} />;
  if (!results) return <Loading />;
  if (results.runs === 0) {
    return (
      <Notice title="No run matches">
        <p>
          No run fits all of <code>{query}</code>, so there is nothing to count.
        </p>
        <Link className="button" to={countsRoute()}>
          Count all runs <kbd>Esc</kbd>
        </Link>
      </Notice>
    );
  }
  const { reviewed, runs } = results;
  return (
    <div className="screen">
      <div className="results">
        <div className="row">
          <p className="grow">
            <b>
              {reviewed > 0
                ? `${whole(reviewed)} of ${counted(runs, "run")} reviewed`
                : `Nothing reviewed yet in ${counted(runs, "run")}`}
            </b>{" "}
            {reviewed < runs && (
              <Link className="link" to={reviewRoute(query)}>
                {reviewed > 0 ? "Review more" : "Start reviewing"} →
              </Link>
            )}
          </p>
          <QueueSelect />
          {authors.length > 0 && <AuthorSelect authors={authors} value={results.author} onChange={choose} />}
          <ExportButton />
        </div>
        {results.recheck > 0 && <Recheck results={results} />}
        <ByCondition results={results} />
        <div className="result-panels">
          <Detectors results={results} />
          <Together results={results} />
        </div>
        <JudgeResults results={results} />
      </div>
      <KeyHints
        hints={{
          "↑ ↓ ← →": "move",
          Enter: "open the cell’s runs",
          F: "labels or flags",
          A: "next author",
          E: "export",
        }}
      />
    </div>
  );
}

function ByCondition({ results }: { results: LabelResults }): ReactNode {
  const hasLabels = results.reviewed > 0 || results.codes.some(({ total }) => total.runs > 0);
  const [measure = hasLabels ? "labels" : "flags", setMeasure] = useState<Measure>();
  useActions([
    {
      title: "Switch between labels and flags",
      keys: ["F"],
      run: () => setMeasure(measure === "labels" ? "flags" : "labels"),
    },
  ]);
  const notes =
    measure === "labels"
      ? results.notes
      : [
          "Suggestions that nobody rejected, never added to labels. A rule is silent where the log lacks what it needs.",
        ];
  return (
    <section className="panel stack">
      <div className="row panel-head">
        <h2>{measure === "labels" ? "Labels" : "Flags"} by condition</h2>
        <p className="small muted grow">{notes[0]}</p>
        <Segmented<Measure>
          label="Count"
          value={measure}
          options={[
            ["labels", "Labels"],
            ["flags", "Flags"],
          ]}
          onChange={setMeasure}
        />
      </div>
      {notes.length > 1 && <p className="callout small">{notes.slice(1).join(" ")}</p>}
      <CountsTable results={results} measure={measure} />
    </section>
  );
}
