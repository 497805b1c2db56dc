import { useMutation } from "@tanstack/react-query";
import { Command } from "cmdk";
import type { ReactNode } from "react";
import type { Code, Codebook, CodeView } from "../../api/bindings";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { counted } from "../../viewer/format";
import { changeCodebook } from "./changes";
import { CodeName } from "./CodeName";

interface Props {
  code: CodeView;
  codebook: Codebook;
  onSaved: (code: Code) => void;
  onClose: () => void;
}

export function MergeCodeDialog({ code, codebook, onSaved, onClose }: Props): ReactNode {
  const { mutate, error, isPending } = useMutation({
    mutationFn: (into: string) => changeCodebook({ kind: "merge", code: code.name, into }),
    onSuccess: (merged) => {
      onClose();
      onSaved(merged);
    },
  });
  return (
    <Dialog title={`Merge ${code.title} into…`} onClose={onClose}>
      <p className="muted">
        The code that you choose takes over {counted(code.label_count, "label")} and{" "}
        {counted(code.detectors.length, "detector")}, and keeps its own definition. You can undo this.
      </p>
      <Command className="chooser" label="Merge into" vimBindings={false}>
        <Command.Input className="input" data-autofocus placeholder="Find a code" />
        <Command.List>
          {codebook.codes
            .filter((other) => other !== code && !other.retired)
            .map((other) => (
              <Command.Item
                key={other.name}
                value={other.name}
                keywords={[other.title]}
                onSelect={() => isPending || mutate(other.name)}
              >
                <span className="clip grow">
                  <CodeName code={other} />
                </span>
                <span className="small muted">{counted(other.label_count, "label")}</span>
              </Command.Item>
            ))}
          <Command.Empty className="chooser-note">
            No other code has that name. To rename this one, edit it.
          </Command.Empty>
        </Command.List>
      </Command>
      {error && <Problem error={error} />}
    </Dialog>
  );
}
