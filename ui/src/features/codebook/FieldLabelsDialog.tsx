/** Taking one of the user's own fields as labels, with a preview of its codes. */

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { commands, type FieldLabels, type FieldView } from "../../api/bindings";
import { report } from "../../api/errors";
import { read } from "../../api/queries";
import { FormDialog } from "../../kit/FormDialog";
import { Problem } from "../../kit/Notice";
import { counted, whole } from "../../viewer/format";
import { fieldsOf, someValues } from "../fields/fields";
import { confirmChange } from "./changes";
import { CodeName } from "./CodeName";

const useOpen = create<{ isOpen: boolean }>(() => ({ isOpen: false }));

export const openFieldLabels = (): void => useOpen.setState({ isOpen: true });

const close = (): void => useOpen.setState({ isOpen: false });

export function FieldLabelsDialog(): ReactNode {
  return useOpen().isOpen && <ChooseField />;
}

/** Texts that repeat are the likeliest categories, then true or false, then other texts. */
function rank({ is_numeric, value_count, runs, score_mean }: FieldView): number {
  if (value_count < 2) return 3;
  if (!is_numeric) return value_count < runs ? 0 : 2;
  return score_mean !== null && value_count === 2 ? 1 : 3;
}

function ChooseField(): ReactNode {
  const { data: all } = useQuery(fieldsOf());
  const fields = (all ?? []).filter((field) => !field.is_setting).sort((a, b) => rank(a) - rank(b));
  const [chosen, choose] = useState<string | null>(null);
  const [emptyMeansNo, setEmptyMeansNo] = useState(false);
  const field = chosen ?? fields[0]?.filter;
  const request = { field: field ?? "", query: "", empty_means_no: emptyMeansNo };
  const { data: preview, error } = useQuery({
    ...read("previewFieldLabels", request),
    enabled: field !== undefined,
    // The box that was ticked keeps the focus.
    placeholderData: (last, query) =>
      (query?.queryKey[1] as typeof request)?.field === field ? last : undefined,
  });
  const take = async (): Promise<boolean> => {
    if (error || field === undefined) return false;
    const { summary, runs_changed: changed } = await commands.takeFieldLabels(request);
    if (changed > 0) await confirmChange(summary, true);
    return true;
  };
  const remove = (): void =>
    void commands
      .removeFieldLabels(request.field)
      .then((summary) => confirmChange(summary, true))
      .then(close, report);
  if (!all) return null;
  return (
    <FormDialog
      title="Take a field as labels"
      verb={
        preview?.is_repeat
          ? "Update the labels"
          : preview
            ? `Add ${counted(preview.labels_added, "label")}`
            : "Add labels"
      }
      width={820}
      submit={take}
      other={preview?.is_repeat ? { verb: "Take its labels off", run: remove } : undefined}
      onClose={close}
    >
      <p className="muted">
        If your files already sort runs into categories, each category can be a code that you count and check.
      </p>
      {fields.length === 0 ? (
        <p className="callout">These runs have no fields of their own.</p>
      ) : (
        <div className="field-labels">
          <div role="radiogroup" aria-label="Field">
            {fields.map((it, index) => (
              <label key={it.filter} className="choice">
                <input
                  type="radio"
                  name="field"
                  data-autofocus={index === 0 || undefined}
                  checked={it.filter === field}
                  onChange={() => choose(it.filter)}
                />
                <span className="grow">
                  <span className="wrap">{it.name}</span>
                  <span className="clip small muted">{someValues(it, 3)}</span>
                </span>
              </label>
            ))}
          </div>
          <section className="stack" aria-label="Preview" tabIndex={0}>
            {error ? (
              <Problem error={error} />
            ) : (
              preview && <Preview preview={preview} emptyMeansNo={emptyMeansNo} onEmpty={setEmptyMeansNo} />
            )}
          </section>
        </div>
      )}
    </FormDialog>
  );
}

interface PreviewProps {
  preview: FieldLabels;
  emptyMeansNo: boolean;
  onEmpty: (meansNo: boolean) => void;
}

function Preview({ preview, emptyMeansNo, onEmpty }: PreviewProps): ReactNode {
  const { codes, negatives, negative_runs: negative, empty_runs: empty, runs_changed: changed } = preview;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Code</th>
            <th>Runs</th>
          </tr>
        </thead>
        <tbody>
          {codes.map((code, index) => (
            <tr key={index}>
              <td className="wrap">
                <CodeName code={code} /> {code.is_new && <span className="tag">New</span>}
                <div className="small muted">{code.values.join(", ")}</div>
              </td>
              <td className="number">{whole(code.runs)}</td>
            </tr>
          ))}
          {negative > 0 && (
            <tr>
              <td className="wrap">
                No code
                <div className="small muted">{negatives.join(", ")}</div>
              </td>
              <td className="number">{whole(negative)}</td>
            </tr>
          )}
        </tbody>
      </table>
      {empty > 0 && (
        <label className="choice">
          <input type="checkbox" checked={emptyMeansNo} onChange={({ target }) => onEmpty(target.checked)} />
          <span>
            Count the {counted(empty, "run")} with no value as “no”.{" "}
            <span className="muted">Otherwise they count neither way.</span>
          </span>
        </label>
      )}
      <p className="small muted wrap">
        The author is <b>{preview.author}</b>. A run with another value is a “no” for these codes, and is not
        reviewed for any other.
      </p>
      {preview.is_repeat && (
        <p className="callout">
          {changed === 0
            ? "Its labels are in the study, and up to date."
            : `${counted(changed, "run")} would change: ${counted(preview.labels_added, "label")} added, and ${whole(preview.labels_removed)} taken off.`}
        </p>
      )}
    </>
  );
}
