import { type ReactNode, useState } from "react";
import type { Code } from "../../api/bindings";
import { type FieldReader, FormDialog } from "../../kit/FormDialog";
import { counted } from "../../viewer/format";
import { changeCodebook, UNCHANGED } from "./changes";
import { LabelChecklist } from "./labels";

interface Props {
  code: Code;
  onSaved: (code: Code) => void;
  onClose: () => void;
}

export function SplitDialog({ code, onSaved, onClose }: Props): ReactNode {
  const [moving, setMoving] = useState<string[]>([]);
  const submit = (field: FieldReader): Promise<void> => {
    const draft = { ...UNCHANGED, title: field("title"), definition: field("definition") };
    return changeCodebook({ kind: "split", code: code.name, draft, labels: moving }).then(onSaved);
  };
  return (
    <FormDialog
      title={`Split a new code off ${code.title}`}
      verb={`Split, moving ${counted(moving.length, "label")}`}
      width={680}
      submit={submit}
      onClose={onClose}
    >
      <label className="half">
        Title of the new code
        <input className="input" name="title" required maxLength={60} data-autofocus />
      </label>
      <label className="half">
        Definition
        <input className="input" name="definition" />
      </label>
      <fieldset>
        <legend>Labels that move to it</legend>
        <LabelChecklist
          code={code}
          isChecked={({ id }) => moving.includes(id)}
          onToggle={({ id }) =>
            setMoving(moving.includes(id) ? moving.filter((other) => other !== id) : [...moving, id])
          }
          onCheckAll={(labels) => setMoving([...new Set([...moving, ...labels.map(({ id }) => id)])])}
        />
      </fieldset>
    </FormDialog>
  );
}
