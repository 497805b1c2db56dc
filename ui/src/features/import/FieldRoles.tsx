import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ColumnPreview, MappingChange, TablePreview } from "../../api/bindings";
import { UNKNOWN } from "../../viewer/format";
import { keyOf, optionsFor, PLACES, rankOf, toneOf } from "./roles";

interface Props {
  preview: TablePreview;
  /** Which of the first records gives the examples. */
  row: number;
  change: (change: MappingChange) => void;
}

const idOf = ({ name, is_of_a_step: isOfAStep }: ColumnPreview): string => `${isOfAStep} ${name}`;

/** Each field with an example and its role, which can be changed. */
export function FieldRoles({ preview, row, change }: Props): ReactNode {
  const { columns, places, score_out_of: best } = preview;
  // What matters most comes first, but a row stays where it is while its role is changed.
  const [ranks] = useState(() => new Map(columns.map((it) => [idOf(it), rankOf(it.used_as)])));
  const rank = (column: ColumnPreview): number => ranks.get(idOf(column)) ?? rankOf(column.used_as);
  const ordered = columns.toSorted((a, b) => rank(a) - rank(b));
  const ofSteps = ordered.filter((column) => column.is_of_a_step);
  const ofRun = ordered.filter((column) => !column.is_of_a_step);
  const list = ofRun.findIndex(({ used_as: use }) => keyOf(use) === "steps");
  const cut = list >= 0 ? list + 1 : ofRun.filter((column) => rank(column) < rankOf({ kind: "kept" })).length;
  const place = places.findIndex((it) => it.is_chosen);
  const chosen = places[place]?.change;
  const recordsAreSteps = chosen?.kind === "records" && chosen.are_steps;
  const score = ofRun.find(({ used_as: use }) => keyOf(use) === "score");
  const choosePlace = (at: number): void => places[at] && change(places[at].change);
  return (
    <div className="stack">
      <label className="row run-place">
        <span className="muted">A run is</span>
        <select
          className="input"
          name="runs"
          value={place}
          onChange={({ target }) => choosePlace(+target.value)}
        >
          {places.map(({ title }, at) => (
            <option key={at} value={at}>
              {title}
            </option>
          ))}
        </select>
      </label>
      <table className="import-table field-roles">
        <thead>
          <tr>
            <th scope="col">In the file</th>
            <th scope="col">Example</th>
            <th scope="col">Read as</th>
          </tr>
        </thead>
        <tbody>
          {[...ofRun.slice(0, cut), ...ofSteps, ...ofRun.slice(cut)].map((column) => {
            const own = column.values[column.is_of_a_step ? 0 : row];
            const example = own || column.values.find(Boolean);
            return (
              <tr key={idOf(column)}>
                <th
                  scope="row"
                  className={clsx("mono clip", column.is_of_a_step && list >= 0 && "of-a-step")}
                >
                  <Name name={column.name} />
                </th>
                <td className={clsx("clip", !own && "muted")} title={example ?? undefined}>
                  {example || UNKNOWN}
                </td>
                <td>
                  <RoleChooser column={column} recordsAreSteps={recordsAreSteps} change={change} />
                  {column === score && <OutOf key={best} best={best} change={change} />}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Name({ name }: { name: string }): ReactNode {
  const title = name.startsWith("../") ? `${name.slice(3)}, of the row or object that holds the run` : name;
  return <bdi title={title}>{PLACES.has(name) ? <i>{PLACES.get(name)}</i> : name}</bdi>;
}

interface ChooserProps extends Pick<Props, "change"> {
  column: ColumnPreview;
  recordsAreSteps: boolean;
}

/** A tag, with an unseen select laid over it. */
function RoleChooser({ column, recordsAreSteps, change }: ChooserProps): ReactNode {
  const options = optionsFor(column, recordsAreSteps);
  const present = keyOf(column.used_as);
  const choose = (key: string): void => {
    const use = options.find((option) => option.key === key)?.use;
    if (use) change({ kind: "field", field: column.name, used_as: use });
  };
  const ofGroup = (name: string): ReactNode =>
    options
      .filter(({ group }) => group === name)
      .map(({ key, title }) => (
        <option key={key} value={key}>
          {title}
        </option>
      ));
  return (
    <span className="tag role-chooser" data-tone={toneOf(column.used_as)}>
      <span aria-hidden>{options.find(({ key }) => key === present)?.title}</span>
      <ChevronDown />
      <select
        aria-label={`Read ${column.name}${column.is_of_a_step ? " of a step" : ""} as`}
        value={present}
        onChange={({ target }) => choose(target.value)}
      >
        {ofGroup("")}
        {[...new Set(options.map(({ group }) => group))].filter(Boolean).map((group) => (
          <optgroup key={group} label={group}>
            {ofGroup(group)}
          </optgroup>
        ))}
      </select>
    </span>
  );
}

function OutOf({ best, change }: Pick<Props, "change"> & { best: number | null }): ReactNode {
  const save = ({ valueAsNumber: typed }: HTMLInputElement): void => {
    const wanted = Number.isNaN(typed) ? null : typed;
    if (wanted !== best) change({ kind: "score_out_of", field: null, best: wanted });
  };
  return (
    <label className="out-of small muted">
      of
      <input
        className="input"
        name="out-of"
        aria-label="The best possible score"
        type="number"
        min={0}
        step="any"
        placeholder="1"
        defaultValue={best ?? ""}
        onBlur={({ target }) => save(target)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
      />
    </label>
  );
}
