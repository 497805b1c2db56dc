/** The user's own fields, as the screens read them. */

import type { FieldView, RunSummary } from "../../api/bindings";
import { read } from "../../api/queries";
import { whole } from "../../viewer/format";

/** Of the runs that match: their fields, and then their settings. */
export const fieldsOf = (query = "") => read("fields", query);

export function valueOf(run: RunSummary, { spellings }: FieldView): RunSummary["fields"][string] | undefined {
  const name = spellings.find((spelling) => Object.hasOwn(run.fields, spelling));
  return name === undefined ? undefined : run.fields[name];
}

/** Its values are too many and too varied to be worth listing. */
export const isMeasurement = (field: FieldView): boolean =>
  field.is_numeric && field.value_count > field.examples.length;

/** Its commonest values, and how many more there are. */
export function someValues(field: FieldView, most = 4): string {
  if (isMeasurement(field))
    return `${field.has_more_values ? "Over " : ""}${whole(field.value_count)} different numbers`;
  const shown = field.examples.slice(0, most).join(", ");
  if (field.has_more_values) return `${shown} and many more`;
  return field.value_count > most ? `${shown} and ${whole(field.value_count - most)} more` : shown;
}

/** A filter for one value; null if the query language cannot say it. */
export function filterFor({ filter }: Pick<FieldView, "filter">, value: string): string | null {
  if (value === "" || /["“”]|…$/.test(value)) return null;
  const isPlain = /^[\p{L}\p{N}_-][^\s*]*$/u.test(value) && !/\.\.|^unknown$/i.test(value);
  return isPlain ? `${filter}:${value}` : `${filter}:"${value}"`;
}
