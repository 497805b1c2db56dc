import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { toast } from "sonner";
import { create } from "zustand";
import { commands, type SavedQuery } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { type FieldReader, FormDialog } from "../../kit/FormDialog";
import { runsRoute } from "../routes";

/** The code to offer a detector for; empty for none, and null while the dialog is closed. */
const useOfferedCode = create<{ code: string | null }>(() => ({ code: null }));

export const openSavedQueries = (code = ""): void => useOfferedCode.setState({ code });

const close = (): void => useOfferedCode.setState({ code: null });

export function SavedQueriesDialog(): ReactNode {
  const { code } = useOfferedCode();
  useActions([
    { title: "Save this query, or see the saved ones…", keys: ["Mod S"], run: () => openSavedQueries() },
  ]);
  return code !== null && <Form code={code} />;
}

function Form({ code }: { code: string }): ReactNode {
  const query = useSearchParams()[0].get("q") ?? "";
  const { data: codes } = useQuery(read("codebook"));
  const { data: saved = [] } = useQuery(read("savedQueries"));
  const [name, setName] = useState("");
  const [removed, setRemoved] = useState<SavedQuery | null>(null);
  const submit = async (field: FieldReader): Promise<void> => {
    const { name, code } = await commands.saveQuery({
      name: field("name"),
      query: field("query"),
      code: field("code") || null,
    });
    await sync();
    toast(code ? `Saved “${name}”, which now flags ${code}` : `Saved “${name}”`);
  };
  const changeList = (change: Promise<unknown>, nowRemoved: SavedQuery | null): void =>
    void change.then(sync).then(() => setRemoved(nowRemoved), report);
  const replaces = saved.some((other) => other.name === name.trim());
  return (
    <FormDialog
      title="Save a query"
      verb={replaces ? "Replace" : "Save"}
      width={560}
      submit={submit}
      onClose={close}
    >
      <label className="half">
        Name
        <input
          className="input"
          name="name"
          required
          maxLength={60}
          data-autofocus
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </label>
      <label className="half">
        Flag the runs that match
        {codes && (
          <select className="input" name="code" defaultValue={code}>
            <option value="">No, only save it</option>
            {codes.map(({ name, title }) => (
              <option key={name} value={name}>
                As {title}
              </option>
            ))}
          </select>
        )}
      </label>
      <label>
        Query
        <input
          className="input mono"
          name="query"
          required
          spellCheck={false}
          placeholder='in:output "Traceback" depth:2'
          defaultValue={query}
        />
      </label>
      <section className="saved-queries">
        <h3>
          Saved <small>the search box offers them by name</small>
        </h3>
        {saved.length === 0 && <p className="muted">None yet.</p>}
        {saved.map((it) => (
          <div key={it.name} className="row">
            <Link className="row grow" to={runsRoute(it.query)} title={it.query} onClick={close}>
              <span className="clip link">{it.name}</span>
              <code className="clip grow muted">{it.query}</code>
            </Link>
            {it.code && <span className="tag suggested">flags {it.code}</span>}
            <button
              className="icon-button"
              type="button"
              aria-label={`Remove ${it.name}`}
              title="Remove"
              onClick={() => changeList(commands.removeQuery(it.name), it)}
            >
              <X />
            </button>
          </div>
        ))}
        {removed && (
          <p className="muted" role="status">
            Removed “{removed.name}”.{" "}
            <button
              className="link"
              type="button"
              onClick={() => changeList(commands.saveQuery(removed), null)}
            >
              Undo
            </button>
          </p>
        )}
      </section>
    </FormDialog>
  );
}
