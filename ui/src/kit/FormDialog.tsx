import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Dialog } from "./Dialog";
import { Problem } from "./Notice";

export type FieldReader = (name: string) => string;

interface Props {
  title: string;
  verb: string;
  width?: number;
  /** It has no fields, so its verb takes the focus. */
  isQuestion?: boolean;
  /** The dialog closes when this succeeds, unless it gives false, and shows the refusal when it fails. */
  submit: (field: FieldReader) => Promise<unknown>;
  /** A third answer, beside the verb and Cancel. */
  other?: { verb: string; run: () => void };
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog(props: Props): ReactNode {
  const { title, verb, width, isQuestion, submit, other, onClose, children } = props;
  const { mutate, error, isPending } = useMutation({
    mutationFn: (form: FormData) => submit((name) => String(form.get(name) ?? "").trim()),
    onSuccess: (result) => result === false || onClose(),
  });
  return (
    <Dialog title={title} width={width} onClose={onClose}>
      <form
        className="dialog-form"
        autoComplete="off"
        onSubmit={(event) => {
          event.preventDefault();
          if (!isPending) mutate(new FormData(event.currentTarget));
        }}
        onKeyDown={(event) => {
          const isField = event.target instanceof Element && event.target.matches("input, textarea, select");
          if (!isField || event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }}
      >
        <div className="dialog-body fields">{children}</div>
        {error && <Problem error={error} />}
        <div className="dialog-foot">
          <button className="button" type="button" onClick={onClose}>
            Cancel
          </button>
          {other && (
            <button className="button" type="button" onClick={other.run}>
              {other.verb}
            </button>
          )}
          <button className="button primary" disabled={isPending} data-autofocus={isQuestion || undefined}>
            {verb} <kbd>Enter</kbd>
          </button>
        </div>
      </form>
    </Dialog>
  );
}
