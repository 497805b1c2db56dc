/** Writing a file where the user says, and merging one that a colleague wrote. */

import { toast } from "sonner";
import { create } from "zustand";
import { commands, type ExportFormat, type ExportRequest, type MergeReport } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { cache, read } from "../../api/queries";
import { choosePaths, saveFile } from "../../platform/files";
import { fileName } from "../../viewer/format";

export const FORMATS: Record<ExportFormat, { name: string; extension: string }> = {
  csv: { name: "CSV", extension: "csv" },
  jsonl: { name: "JSONL", extension: "jsonl" },
  markdown: { name: "Markdown", extension: "md" },
  latex: { name: "LaTeX", extension: "tex" },
  exchange: { name: "Fathom labels", extension: "json" },
};

const asFileName = (words: string): string => words.replace(/[^\p{L}\p{N}]+/gu, "-");

/** False if the user chose no file. */
export async function saveExport(stem: string, request: ExportRequest): Promise<boolean> {
  const { name, extension } = FORMATS[request.format];
  const saved = await saveFile(
    { title: "Export", name: `${asFileName(stem)}.${extension}`, filter: { name, extensions: [extension] } },
    (path) => commands.exportFile(request, path),
  );
  if (saved) toast(`Wrote ${saved.result} to ${saved.name}`, { duration: 8000 });
  return saved !== null;
}

export async function packStudy(): Promise<void> {
  try {
    const { name } = await cache.fetchQuery(read("status"));
    const saved = await saveFile(
      { title: "Pack the whole study", name: `${asFileName(name)}.fathom` },
      commands.packStudy,
    );
    if (!saved) return;
    const { remarks } = saved.result;
    toast(`Packed the study, with its logs in full, into ${saved.name}`, {
      description: remarks.join(" "),
      duration: remarks.length > 0 ? 20_000 : 8000,
    });
  } catch (error) {
    report(error);
  }
}

export const useMerged = create<{ file: string; report: MergeReport | null }>(() => ({
  file: "",
  report: null,
}));

export async function mergeFile(title: string): Promise<void> {
  try {
    const [path] = await choosePaths({ title, kind: "file" });
    if (!path) return;
    const merged = await commands.mergeLabels(path);
    await sync();
    useMerged.setState({ file: fileName(path), report: merged });
  } catch (error) {
    report(error);
  }
}
