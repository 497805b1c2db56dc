import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { commands, type ConditionView, type Overview } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { Dialog } from "../../kit/Dialog";
import { Loading } from "../../kit/Notice";
import { counted, joined, settingName } from "../../viewer/format";
import { fieldsOf, someValues } from "../fields/fields";
import { ConditionDot } from "./ConditionDot";

const MOST_NAME_CHARS = 60;

/** Edits are made one after another, and the study is read again after each. */
function useEdit<T>(edit: (value: T) => Promise<unknown>) {
  return useMutation({ mutationFn: edit, onSuccess: sync, scope: { id: "conditions" } });
}

/** Its choices hold for the whole study, so it shows the whole study whatever the search. */
export function ConditionsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { data: overview, error } = useQuery(read("overview", ""));
  const close = (): void => {
    // Leaving a name's field saves it, which its removal alone would not.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    onClose();
  };
  return (
    <Dialog title="Conditions" width={680} onClose={close}>
      <div className="dialog-body stack conditions">
        {error && <Refusal error={error} />}
        {!error && !overview && <Loading />}
        {overview && <Keys overview={overview} />}
        {overview && (
          <section className="stack">
            <h3>Names</h3>
            {overview.groups.map(({ number, title, conditions }) => (
              <div key={number} className="stack">
                <span className="small muted wrap">{title}</span>
                {conditions.map((condition) => (
                  <Name key={condition.id} condition={condition} />
                ))}
              </div>
            ))}
          </section>
        )}
      </div>
      <div className="dialog-foot">
        <span className="small muted grow">
          Changes are saved at once. Clear a name to get Fathom's back.
        </span>
        <button className="button primary" onClick={close}>
          Done
        </button>
      </div>
    </Dialog>
  );
}

function Keys({ overview: { keys, keys_are_chosen, groups } }: { overview: Overview }): ReactNode {
  const { mutate, error, isPending, variables } = useEdit(commands.setConditionKeys);
  const { data: all = [] } = useQuery(fieldsOf());
  const isSetting = (name: string): boolean =>
    all.some((it) => it.is_setting && it.name.toLowerCase() === name.toLowerCase());
  const fields = all.filter(
    ({ key, is_setting, can_split, value_count, runs }) =>
      !is_setting &&
      !isSetting(key) &&
      (keys.some(({ name }) => name === key) || (can_split && value_count > 1 && value_count < runs)),
  );
  const settings = keys.filter(({ name }) => !fields.some(({ key }) => key === name));
  const saved = keys.filter((key) => key.is_used && !key.is_fixed).map((key) => key.name);
  const used = (isPending && variables) || saved;
  const toggle = (name: string): void =>
    mutate(used.includes(name) ? used.filter((other) => other !== name) : [...used, name]);
  return (
    <section className="stack">
      <div className="row">
        <h3 className="grow">Settings that make a condition</h3>
        {keys_are_chosen ? (
          <button className="link" onClick={() => mutate(null)}>
            Let Fathom choose
          </button>
        ) : (
          <span className="tag suggested">Chosen by Fathom</span>
        )}
      </div>
      <p className="muted">
        {keys.length + fields.length === 0
          ? "No run states a setting. Give runs their settings under Corrections."
          : `Runs that agree on every ticked setting${fields.length > 0 ? " and field" : ""} are one condition, which makes ${counted(groups.flatMap((group) => group.conditions).length, "condition")}.`}
      </p>
      <div className="condition-keys">
        {settings.map(({ name, is_fixed, value_count, examples }) => (
          <label key={name} title={is_fixed ? "This always tells conditions apart" : undefined}>
            <input
              type="checkbox"
              checked={is_fixed || used.includes(name)}
              disabled={is_fixed}
              onChange={() => toggle(name)}
            />
            <span>{settingName(name)}</span>
            <span className="small muted clip">
              {examples.join(", ")}
              {value_count > examples.length && ` and ${value_count - examples.length} more`}
            </span>
          </label>
        ))}
        {fields.length > 0 && <h4 className="small muted own-keys">Your own fields</h4>}
        {fields
          .toSorted((a, b) => a.value_count - b.value_count)
          .map((field) => (
            <label key={field.key}>
              <input type="checkbox" checked={used.includes(field.key)} onChange={() => toggle(field.key)} />
              <span className="clip" title={field.name}>
                {field.name}
              </span>
              <span className="small muted clip">{someValues(field)}</span>
            </label>
          ))}
      </div>
      {error && <Refusal error={error} />}
    </section>
  );
}

function Name({ condition }: { condition: ConditionView }): ReactNode {
  const { id, label, title, is_named, colour, totals } = condition;
  const { mutate, error } = useEdit((name: string) => commands.nameCondition(id, name || null));
  const saved = is_named ? label : "";
  return (
    <>
      <div className="condition-name">
        <ConditionDot colour={colour} />
        <input
          key={saved}
          className="input"
          aria-label={`Name for ${title}`}
          defaultValue={saved}
          placeholder={is_named ? "" : label}
          maxLength={MOST_NAME_CHARS}
          onBlur={({ target }) => target.value.trim() !== saved && mutate(target.value.trim())}
          onKeyDown={({ key, nativeEvent, currentTarget }) =>
            key === "Enter" && !nativeEvent.isComposing && currentTarget.blur()
          }
        />
        <span className="small muted clip" title={id}>
          {joined(counted(totals.runs, "run"), id)}
        </span>
      </div>
      {error && <Refusal error={error} />}
    </>
  );
}

function Refusal({ error }: { error: unknown }): ReactNode {
  return (
    <p className="callout wrong small" role="alert">
      {messageOf(error)}
    </p>
  );
}
