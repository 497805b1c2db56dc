import { PinOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import type { Code, Codebook, CodeView } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { Dialog } from "../../kit/Dialog";
import { counted } from "../../viewer/format";
import { Replaced } from "../label/Replaced";
import { findRestRoute, runsRoute } from "../routes";
import { togglePinned, toggleRetired } from "./changes";
import { CodeDialog } from "./CodeDialog";
import { CodeName } from "./CodeName";
import { LabelChecklist, labelRoute, LabelText } from "./labels";
import { MergeCodeDialog } from "./MergeCodeDialog";
import { openSavedQueries } from "./SavedQueries";
import { SplitDialog } from "./SplitDialog";

interface Props {
  code: CodeView;
  codebook: Codebook;
  onShow: (code: Code) => void;
}

export function CodeDetail({ code, codebook, onShow }: Props): ReactNode {
  const [task, setTask] = useState<"edit" | "merge" | "split" | "pin" | null>(null);
  const dialog = { code, codebook, onSaved: onShow, onClose: () => setTask(null) };
  const retire = (): void => {
    // With no code in the address, the screen would move on to the first that is still in use.
    onShow(code);
    toggleRetired(code);
  };
  const changes = [
    { name: "Edit", title: "Edit or rename this code…", key: "E", run: () => setTask("edit") },
    { name: "Merge", title: "Merge this code into another…", key: "M", run: () => setTask("merge") },
    { name: "Split", title: "Split this code…", key: "S", run: () => setTask("split") },
    code.retired
      ? { name: "Bring back", title: "Bring this code back", key: "X", run: retire }
      : { name: "Retire", title: "Retire this code", key: "X", run: retire },
  ];
  const addDetector = (): void => openSavedQueries(code.name);
  const navigate = useNavigate();
  const findRest = code.label_count > 0 && !code.retired && findRestRoute(code.name);
  useActions([
    !!findRest && { title: "Find the rest of this code", keys: ["F"], run: () => navigate(findRest) },
    ...changes.map(({ title, key, run }) => ({ title, keys: [key], run })),
    code.label_count > 0 && { title: "Pin examples of this code…", keys: ["P"], run: () => setTask("pin") },
    !code.retired && { title: "Add a detector of this code…", keys: ["D"], run: addDetector },
  ]);
  return (
    <article className="code-detail">
      <header className="stack">
        <div className="row">
          <h2 className="wrap grow">
            <CodeName code={code} />
          </h2>
          {changes.map(({ name, title, key, run }) => (
            <button key={key} className="button" title={title} onClick={run}>
              {name} <kbd>{key}</kbd>
            </button>
          ))}
        </div>
        <p className={code.definition ? "definition" : "muted"}>
          {code.definition || "No definition yet. Press E to say when this code applies."}
        </p>
        <Replaced kind="definition" subject={code.name} />
        {code.retired && (
          <p className="callout">Retired: it keeps its labels, and is no longer offered or flagged.</p>
        )}
        <dl className="code-facts">
          <dt>Name</dt>
          <dd className="mono">{code.name}</dd>
          {code.former_names.length > 0 && (
            <>
              <dt>Formerly</dt>
              <dd className="mono">{code.former_names.join(", ")}</dd>
            </>
          )}
          <dt>Group</dt>
          <dd>{code.group}</dd>
          <dt>Key</dt>
          <dd>{code.key ? <kbd>{code.key.toUpperCase()}</kbd> : "None"}</dd>
          <dt>Labels</dt>
          <dd>
            {code.label_count > 0 ? (
              <Link className="link" to={runsRoute(`label:${code.name}`)}>
                {counted(code.label_count, "label")} from all authors →
              </Link>
            ) : (
              "None yet"
            )}
            {findRest && (
              <>
                {" · "}
                <Link className="link" to={findRest}>
                  Find the rest
                </Link>{" "}
                <kbd>F</kbd>
              </>
            )}
          </dd>
        </dl>
      </header>
      <section className="stack">
        <div className="row">
          <h3 className="grow">Pinned examples</h3>
          {code.label_count > 0 && (
            <button className="quiet" onClick={() => setTask("pin")}>
              Pin from its labels <kbd>P</kbd>
            </button>
          )}
        </div>
        {code.examples.length === 0 && (
          <p className="muted">
            {code.label_count > 0 ? "Pin the clearest labels" : "Label a run with this code, then pin it"} to
            show others what the code means. Pinned examples lead the failure gallery.
          </p>
        )}
        {code.examples.map((label) => (
          <div key={label.id} className="panel pinned-example">
            <Link className="grow" to={labelRoute(label)}>
              <LabelText label={label} />
            </Link>
            <button
              className="icon-button"
              aria-label="Unpin"
              title="Unpin"
              onClick={() => togglePinned(label)}
            >
              <PinOff />
            </button>
          </div>
        ))}
      </section>
      <section className="stack">
        <div className="row">
          <h3 className="grow">Detectors</h3>
          {!code.retired && code.detectors.length > 0 && (
            <Link className="quiet" to={runsRoute(`flag:${code.name}`)}>
              Flagged runs →
            </Link>
          )}
          {!code.retired && (
            <button className="quiet" onClick={addDetector}>
              Add from a query <kbd>D</kbd>
            </button>
          )}
        </div>
        {code.detectors.length === 0 && (
          <p className="muted">Nothing flags this code. Any query can: it flags the runs that match.</p>
        )}
        {code.detectors.map(({ name, rule, is_own }) => (
          <div key={name} className="panel wrap">
            <div className="small muted">
              {is_own ? "Saved query" : "Built in"} · {name}
            </div>
            {is_own ? <code>{rule}</code> : rule}
          </div>
        ))}
      </section>
      {task === "edit" && <CodeDialog {...dialog} />}
      {task === "merge" && <MergeCodeDialog {...dialog} />}
      {task === "split" && <SplitDialog {...dialog} />}
      {task === "pin" && (
        <Dialog title={`Pin examples of ${code.title}`} width={680} onClose={dialog.onClose}>
          <LabelChecklist code={code} isChecked={(label) => label.is_example} onToggle={togglePinned} />
        </Dialog>
      )}
    </article>
  );
}
