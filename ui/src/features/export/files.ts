/** Writing a file where the user says, and merging one that a colleague wrote. */

import { open, save } from "@tauri-apps/plugin-dialog";
import { toast } from "sonner";
import { create } from "zustand";
import { refresh, report } from "../../api/backend";
import { commands, type ExportFormat, type ExportRequest, type MergeReport } from "../../api/bindings";
import { fileName } from "../../viewer/format";

export const FORMATS: Record<ExportFormat, { name: string; extension: string }> = {
  csv: { name: "CSV", extension: "csv" },
  jsonl: { name: "JSONL", extension: "jsonl" },
  markdown: { name: "Markdown", extension: "md" },
  latex: { name: "LaTeX", extension: "tex" },
  exchange: { name: "Fathom labels", extension: "json" },
};

/** False if the user chose no file. */
export async function saveExport(stem: string, request: ExportRequest): Promise<boolean> {
  const { name, extension } = FORMATS[request.format];
  const path = await save({
    title: "Export",
    defaultPath: `${stem.replace(/[^\p{L}\p{N}]+/gu, "-")}.${extension}`,
    filters: [{ name, extensions: [extension] }],
  });
  if (!path) return false;
  toast(`Wrote ${await commands.exportFile(request, path)} to ${fileName(path)}`, { duration: 8000 });
  return true;
}

export async function packStudy(): Promise<void> {
  try {
    const path = await save({ title: "Pack the whole study", defaultPath: "study.fathom" });
    if (!path) return;
    const { remarks } = await commands.packStudy(path);
    toast(`Packed the study, with its logs in full, into ${fileName(path)}`, {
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
    const path = await open({ title });
    if (!path) return;
    const merged = await commands.mergeLabels(path);
    await refresh();
    useMerged.setState({ file: fileName(path), report: merged });
  } catch (error) {
    report(error);
  }
}
