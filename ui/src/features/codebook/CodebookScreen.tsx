import { useQuery } from "@tanstack/react-query";
import { Plus, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";
import type { Code } from "../../api/bindings";
import { report } from "../../api/errors";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { counted, joined } from "../../viewer/format";
import { mergeFile, saveExport } from "../export/files";
import { codebookRoute } from "../routes";
import { dropStartingCodes, restoreStartingCodes, undoChange } from "./changes";
import { CodeDetail } from "./CodeDetail";
import { CodeDialog } from "./CodeDialog";
import { CodeList, inListOrder } from "./CodeList";
import { openFieldLabels } from "./FieldLabelsDialog";
import { openSavedQueries } from "./SavedQueries";

const importCodebook = (): Promise<void> => mergeFile("Import a codebook");

const exportCodebook = (): Promise<unknown> =>
  saveExport("codebook", {
    format: "exchange",
    content: "codebook",
    query: "",
    author: null,
    examples: null,
  }).catch(report);

export function CodebookScreen(): ReactNode {
  const navigate = useNavigate();
  const wanted = useSearchParams()[0].get("code") ?? "";
  const { data: codebook, error } = useQuery(read("fullCodebook"));
  const [isAdding, setAdding] = useState(false);
  useActions([
    { title: "New code…", keys: ["N"], run: () => setAdding(true) },
    { title: "Undo the last codebook change", keys: ["Z", "Mod Z"], run: undoChange },
    { keys: ["T"], run: openFieldLabels },
    !!codebook?.droppable && { title: "Drop the unused starting codes", run: dropStartingCodes },
    !!codebook?.dropped && { title: "Bring back the starting codes", run: restoreStartingCodes },
    { title: "Export the codebook…", run: exportCodebook },
    { title: "Import a codebook…", run: importCodebook },
  ]);

  if (error) return <Failure title="The codebook could not be read" error={error} />;
  if (!codebook) return <Loading />;
  const { codes, last_change: lastChange } = codebook;
  const inUse = codes.filter((code) => !code.retired);
  const code =
    codes.find(({ name, former_names }) => name === wanted || former_names.includes(wanted)) ??
    inListOrder(codes)[0];
  const show = ({ name }: Code): void => {
    // A slow change may end after the user has gone to another screen.
    if (location.hash.startsWith(`#${codebookRoute()}`))
      void navigate(codebookRoute(name), { replace: true });
  };
  return (
    <div className="screen">
      <div className="row codebook-bar">
        <p className="clip grow">
          <b>{counted(inUse.length, "code")}</b>{" "}
          <span className="muted">
            {joined(
              inUse.length < codes.length && `${codes.length - inUse.length} retired`,
              lastChange && `Last change: ${lastChange}`,
            )}
          </span>
        </p>
        <button
          className="button"
          disabled={!lastChange}
          title={lastChange ?? undefined}
          onClick={undoChange}
        >
          <Undo2 /> Undo <kbd>Z</kbd>
        </button>
        <button className="button" onClick={() => openSavedQueries()}>
          Saved queries…
        </button>
        <button className="button" title="Take a field of your files as labels" onClick={openFieldLabels}>
          From a field… <kbd>T</kbd>
        </button>
        <button className="button" title="Merge a codebook file into this one" onClick={importCodebook}>
          Import codes…
        </button>
        <button className="button" title="Write the codebook to a file" onClick={exportCodebook}>
          Export codes…
        </button>
        <button className="button primary" onClick={() => setAdding(true)}>
          <Plus /> New code <kbd>N</kbd>
        </button>
      </div>
      {code ? (
        <div className="codebook">
          <CodeList codebook={codebook} current={code} onShow={show} />
          <CodeDetail code={code} codebook={codebook} onShow={show} />
        </div>
      ) : (
        <Notice title="This study has no codes yet">
          <p>
            Make one with <kbd>N</kbd>, or with <kbd>+</kbd> while you read a run. The detectors still flag
            runs, and accepting a flag brings its code in.
          </p>
          <button className="button" onClick={restoreStartingCodes}>
            Bring back the starting codes
          </button>
        </Notice>
      )}
      {isAdding && <CodeDialog codebook={codebook} onSaved={show} onClose={() => setAdding(false)} />}
    </div>
  );
}
