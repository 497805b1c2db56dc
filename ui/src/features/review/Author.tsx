import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { commands } from "../../api/bindings";
import { sync } from "../../api/events";
import { cache, hiddenLabelsOf, read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { FormDialog } from "../../kit/FormDialog";

/** The name that new labels get. */
export function Author(): ReactNode {
  const author = useQuery(read("status")).data?.author ?? "";
  const [isEditing, setEditing] = useState(false);
  useActions([{ title: "Change the name on new labels…", run: () => setEditing(true) }]);
  const save = async (name: string): Promise<void> => {
    await commands.setAuthor(name);
    // A blind queue must not show the last author's labels, even for a moment.
    cache.removeQueries(hiddenLabelsOf());
    await sync();
  };
  return (
    <>
      <button className="quiet author" title="Change the name" onClick={() => setEditing(true)}>
        Labelling as <b className="clip">{author}</b> <Pencil />
      </button>
      {isEditing && (
        <FormDialog
          title="Label as"
          verb="Save"
          width={420}
          submit={(field) => save(field("author"))}
          onClose={() => setEditing(false)}
        >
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
        </FormDialog>
      )}
    </>
  );
}
