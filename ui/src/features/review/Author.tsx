import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { useActions } from "../../kit/actions";
import { cache, queries, refresh, report } from "../../api/backend";
import { Dialog } from "../../kit/Dialog";
import { commands } from "../../api/bindings";

/** The name that new labels get. */
export function Author(): ReactNode {
  const author = useQuery(queries.status()).data?.author ?? "";
  const [isEditing, setEditing] = useState(false);
  useActions([{ title: "Change the name on new labels…", run: () => setEditing(true) }]);
  const save = async (name: string): Promise<void> => {
    await commands.setAuthor(name);
    // A blind queue must not show the last author's labels, even for a moment.
    cache.removeQueries({ queryKey: ["run"], type: "inactive" });
    await refresh();
    setEditing(false);
  };
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    save(String(new FormData(event.currentTarget).get("author"))).catch(report);
  };
  return (
    <>
      <button className="quiet author" title="Change the name" onClick={() => setEditing(true)}>
        Labelling as <b className="clip">{author}</b> <Pencil />
      </button>
      {isEditing && (
        <Dialog title="Label as" width={420} onClose={() => setEditing(false)}>
          <form className="stack" autoComplete="off" onSubmit={submit}>
            <input
              className="input"
              name="author"
              aria-label="Name"
              placeholder="Leave empty for your login name"
              spellCheck={false}
              data-autofocus
              defaultValue={author}
              onFocus={(event) => event.target.select()}
            />
            <p className="small muted">
              Earlier labels keep their author, and each name has its own progress in a queue.
            </p>
            <div className="dialog-foot">
              <button className="button primary">
                Save <kbd>Enter</kbd>
              </button>
            </div>
          </form>
        </Dialog>
      )}
    </>
  );
}
