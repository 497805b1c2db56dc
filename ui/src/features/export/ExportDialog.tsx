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

interface Choice {
  name: string;
  meaning: string;
  content: ExportContent | null;
  formats: [ExportFormat, ExportFormat];
}

const ROWS: Choice["formats"] = ["csv", "jsonl"];
const PAPER: Choice["formats"] = ["markdown", "latex"];
const RUNS: Choice = { name: "Runs", meaning: "a row for each", content: "runs", formats: ROWS };
const COUNTS: Choice = { name: "Counts", meaning: "codes by condition", content: "counts", formats: PAPER };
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
  COUNTS,
  { name: "Failure gallery", meaning: "quoted examples, pinned first", content: "gallery", formats: PAPER },
  { name: "Counts and gallery", meaning: "in one file", content: null, formats: PAPER },
];
const KEY = "Mod E";

const useIsOpen = create(() => false);
const openExport = (): void => useIsOpen.setState(true);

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
  const [formatIndex, setFormatIndex] = useState<0 | 1>(0);
  const shown = useAuthor(query);
  const [author = shown.author ?? null, setAuthor] = useState<string | null>();
  const { data: runs } = useQuery(
    read("runs", query, { key: "sample", descending: false }, { offset: 0, limit: 1 }),
  );
  const { data: results } = useQuery(read("labelResults", query, null));
  const hasCounts = choice.content === "counts" || choice.content === null;
  const total = hasCounts ? results?.runs : runs?.total;
  const dropsReruns = total !== undefined && total < (runs?.total ?? 0);
  const hasGallery = choice.formats === PAPER && choice !== COUNTS;
  const submit = (field: FieldReader): Promise<boolean> =>
    saveExport(choice.name.toLowerCase(), {
      format: choice.formats[formatIndex],
      content: choice.content,
      query,
      author: choice === RUNS ? null : author,
      examples: Number(field("examples")) || null,
    });
  return (
    <FormDialog title="Export" verb="Save as…" submit={submit} onClose={() => useIsOpen.setState(false)}>
      <p className="muted wrap">
        From {!query && !dropsReruns && "all "}
        {total === undefined ? "the runs" : counted(total, "run")}
        {query && " matching "}
        <code>{query}</code>
        {dropsReruns && ". Re-runs are not counted."}
      </p>
      <fieldset>
        <legend>What</legend>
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
      </fieldset>
      <fieldset>
        <legend>Format</legend>
        <div className="export-formats">
          {([0, 1] as const).map((index) => (
            <label key={index} className="choice">
              <input
                type="radio"
                name="format"
                checked={index === formatIndex}
                onChange={() => setFormatIndex(index)}
              />
              {FORMATS[choice.formats[index]].name}
            </label>
          ))}
        </div>
      </fieldset>
      {choice !== RUNS && (
        <label className="half">
          Whose labels
          <AuthorSelect authors={shown.authors} value={author} onChange={setAuthor} />
        </label>
      )}
      {hasGallery && (
        <label className="half">
          Most examples of a code
          <input className="input" name="examples" type="number" min={1} max={9999} placeholder="All" />
        </label>
      )}
    </FormDialog>
  );
}
