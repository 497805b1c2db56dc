import type { ReactNode } from "react";
import type { Code, Codebook } from "../../api/bindings";
import { type FieldReader, FormDialog } from "../../kit/FormDialog";
import { codeColour } from "../../viewer/tags";
import { changeCodebook } from "./changes";

const COLOURS = Array.from({ length: 10 }, (_, index) => index);
const TEXTS = ["name", "title", "definition", "group", "key"] as const;

interface Props {
  /** Absent for a new code. */
  code?: Code;
  codebook: Codebook;
  onSaved: (code: Code) => void;
  onClose: () => void;
}

export function CodeDialog({ code, codebook: { codes, keys }, onSaved, onClose }: Props): ReactNode {
  const holderOf = (key: string): Code | undefined =>
    codes.find((other) => other.key === key && other !== code);
  const firstColour = (code?.colour ?? codes.length) % COLOURS.length;
  const submit = async (field: FieldReader): Promise<void> => {
    const draft = {
      name: field("name") || null,
      title: field("title"),
      definition: field("definition"),
      group: field("group"),
      key: field("key"),
      colour: Number(field("colour")),
      retired: null,
    };
    // An edit that changes nothing has no undo, so its toast would take back the change before it.
    const isKept = (name: (typeof TEXTS)[number]): boolean => field(name) === (code?.[name] ?? "");
    if (code && TEXTS.every(isKept) && draft.colour === firstColour) return;
    await changeCodebook(code ? { kind: "edit", code: code.name, draft } : { kind: "add", draft }).then(
      onSaved,
    );
  };
  return (
    <FormDialog
      title={code ? `Edit ${code.title}` : "New code"}
      verb={code ? "Save" : "Add"}
      submit={submit}
      onClose={onClose}
    >
      <label className="half">
        Title
        <input
          className="input"
          name="title"
          required
          maxLength={60}
          data-autofocus
          defaultValue={code?.title}
        />
      </label>
      <label className="half">
        <span>
          Name <small>{code ? "the old one still works" : "as typed after label:"}</small>
        </span>
        <input
          className="input"
          name="name"
          spellCheck={false}
          placeholder={code?.name ?? "Made from the title"}
          defaultValue={code?.name}
        />
      </label>
      <label>
        Definition
        <textarea
          className="input"
          name="definition"
          rows={3}
          placeholder="When does it apply, and when not?"
          defaultValue={code?.definition}
        />
      </label>
      <label className="half">
        Group
        <input
          className="input"
          name="group"
          list="code-groups"
          placeholder="Other"
          defaultValue={code?.group}
        />
        <datalist id="code-groups">
          {[...new Set(codes.map(({ group }) => group))].map((group) => (
            <option key={group} value={group} />
          ))}
        </datalist>
      </label>
      <label className="half">
        Key
        <select
          className="input"
          name="key"
          disabled={code?.retired}
          defaultValue={(code ? code.key : keys.find((key) => !holderOf(key))) ?? ""}
        >
          <option value="">None</option>
          {keys.map((key) => (
            <option key={key} value={key}>
              {key.toUpperCase()}
              {holderOf(key) && ` (taken from ${holderOf(key)?.title})`}
            </option>
          ))}
        </select>
      </label>
      <fieldset>
        <legend>Colour</legend>
        <div className="row swatches">
          {COLOURS.map((colour) => (
            <input
              key={colour}
              type="radio"
              name="colour"
              aria-label={`Colour ${colour + 1}`}
              value={colour}
              defaultChecked={colour === firstColour}
              style={{ color: codeColour({ colour }) }}
            />
          ))}
        </div>
      </fieldset>
    </FormDialog>
  );
}
