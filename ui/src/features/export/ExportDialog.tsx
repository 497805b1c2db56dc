import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useMatch, useSearchParams } from "react-router";
import { create } from "zustand";
import type { ExportContent, ExportFormat } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { type FieldReader, FormDialog } from "../../kit/FormDialog";
import { keyLabel } from "../../kit/keys";
import { counted } from "../../viewer/format";
import { AuthorSelect, useAuthor } from "../results/author";
import { countsRoute } from "../routes";
import { FORMATS, saveExport } from "./files";
import { type LeftOut, tableChoice, TableFields } from "./TableFields";

interface Choice {
  name: string;
  meaning: string;
  content: ExportContent | null;
  formats: [ExportFormat, ...ExportFormat[]];
}

const ROWS: Choice["formats"] = ["csv", "jsonl"];
const PAPER: Choice["formats"] = ["latex", "markdown"];
const RUNS: Choice = { name: "Runs", meaning: "a row for each", content: "runs", formats: ROWS };
const COUNTS: Choice = {
  name: "Counts",
  meaning: "one table of codes by condition",
  content: "counts",
  formats: ["latex", "markdown", "csv"],
};
const CHOICES: Choice[] = [
  RUNS,
  { name: "Steps", meaning: "a row for each, with its code and output", content: "steps", formats: ROWS },
  {
    name: "Sub-calls",
    meaning: "a row for each, with its prompt and reply",
    content: "calls",
    formats: ROWS,
  },
  { name: "Labels", meaning: "a row for each, with its quote and note", content: "labels", formats: ROWS },
  { name: "Notes", meaning: "a row for each, with its quote", content: "notes", formats: ROWS },
  { name: "Verdicts", meaning: "a yes or a no for each run and code", content: "verdicts", formats: ROWS },
  COUNTS,
  {
    name: "Methods",
    meaning: "the sample, its authors, their agreement",
    content: "methods",
    formats: PAPER,
  },
  { name: "Failure gallery", meaning: "quoted examples, pinned first", content: "gallery", formats: PAPER },
  { name: "Report", meaning: "methods, counts and gallery together", content: null, formats: PAPER },
];
const KEY = "Mod E";

const useIsOpen = create(() => false);
export const openExport = (): void => useIsOpen.setState(true);

export function ExportButton(): ReactNode {
  return (
    <button className="button" title={keyLabel(KEY)} onClick={openExport}>
      Export…
    </button>
  );
}

export function ExportDialog(): ReactNode {
  useActions([{ title: "Export runs, labels, counts or a gallery…", keys: [KEY], run: openExport }]);
  return useIsOpen() && <Form />;
}

function Form(): ReactNode {
  const query = useSearchParams()[0].get("q") ?? "";
  const [choice, choose] = useState(useMatch(countsRoute()) ? COUNTS : RUNS);
  const [wanted, setFormat] = useState<ExportFormat>();
  const format = choice.formats.find((it) => it === wanted) ?? choice.formats[0];
  const [leftOut, setLeftOut] = useState<LeftOut>({ codes: [], factors: [] });
  const shown = useAuthor(query);
  const [author = shown.author ?? null, setAuthor] = useState<string | null>();
  const { data: runs } = useQuery(
    read("runs", query, { key: "sample", descending: false }, { offset: 0, limit: 1 }),
  );
  const { data: results } = useQuery(read("labelResults", query, author));
  const hasCounts = choice.content === "counts" || choice.content === null;
  const total = hasCounts ? results?.runs : runs?.total;
  const dropsReruns = total !== undefined && total < (runs?.total ?? 0);
  const hasGallery = choice.content === "gallery" || choice.content === null;
  const hasCodes = choice.formats !== ROWS;
  const submit = async (field: FieldReader): Promise<boolean> =>
    saveExport(choice.name.toLowerCase(), {
      format,
      content: choice.content,
      query,
      author: choice === RUNS ? null : author,
      examples: Number(field("examples")) || null,
      table: tableChoice(hasCodes ? results : undefined, leftOut),
    });
  return (
    <FormDialog
      title="Export"
      width={700}
      verb="Save as…"
      submit={submit}
      onClose={() => useIsOpen.setState(false)}
    >
      <p className="muted wrap">
        From {!query && !dropsReruns && "all "}
        {total === undefined ? "the runs" : counted(total, "run")}
        {query && " matching "}
        <code>{query}</code>
        {dropsReruns && ". Re-runs are not counted."}
      </p>
      <fieldset>
        <legend>What</legend>
        <div className="export-kinds">
          {CHOICES.map((option) => (
            <label key={option.name} className="choice">
              <input
                type="radio"
                name="content"
                checked={option === choice}
                data-autofocus={option === choice || undefined}
                onChange={() => choose(option)}
              />
              {option.name} <span className="small muted">{option.meaning}</span>
            </label>
          ))}
        </div>
      </fieldset>
      <fieldset>
        <legend>Format</legend>
        <div className="export-formats">
          {choice.formats.map((option) => (
            <label key={option} className="choice">
              <input
                type="radio"
                name="format"
                checked={option === format}
                onChange={() => setFormat(option)}
              />
              {FORMATS[option].name}
            </label>
          ))}
        </div>
      </fieldset>
      {hasCodes && results && (
        <TableFields results={results} hasFactors={hasCounts} leftOut={leftOut} onChange={setLeftOut} />
      )}
      {choice !== RUNS && (
        <label className="half">
          Whose labels
          <AuthorSelect authors={shown.authors} value={author} onChange={setAuthor} />
        </label>
      )}
      {hasGallery && (
        <label className="half">
          Most examples of a code
          <input className="input" name="examples" type="number" min={1} max={9999} placeholder="10" />
        </label>
      )}
    </FormDialog>
  );
}
