/** What a field can be read as, in the screen's words. */

import type { ColumnPreview, FieldUse, Role } from "../../api/bindings";

const ROLES: Record<Role, [group: string, title: string]> = {
  id: ["The task", "Sample"],
  question: ["The task", "Question"],
  context: ["The task", "Context"],
  expected: ["The task", "Expected answer"],
  dataset: ["The task", "Dataset"],
  answer: ["The outcome", "Answer"],
  score: ["The outcome", "Score"],
  error: ["The outcome", "Error"],
  steps: ["The log", "Steps"],
  children: ["The log", "Nested runs"],
  log: ["The log", "Log file"],
  run_id: ["The log", "Run id"],
  node: ["The log", "Own id in a tree"],
  parent: ["The log", "Parent’s id"],
  seconds: ["Amounts", "Time"],
  input_tokens: ["Amounts", "Input tokens"],
  output_tokens: ["Amounts", "Output tokens"],
  cached_tokens: ["Amounts", "Cached tokens"],
  dollars: ["Amounts", "Cost"],
  step_message: ["A step", "Model said"],
  step_thinking: ["A step", "Thinking"],
  step_code: ["A step", "Code"],
  step_output: ["A step", "Output"],
  step_error: ["A step", "Error output"],
  step_tool: ["A step", "Tool"],
  step_answer: ["A step", "Answer handed in"],
  step_chat: ["A step", "Chat message"],
  step_children: ["A step", "Sub-calls"],
  call_prompt: ["A step", "Sent to helper"],
  call_reply: ["A step", "Helper replied"],
  step_number: ["A step", "Step number"],
  step_depth: ["A step", "Step’s depth"],
  step_seconds: ["A step", "Step’s time"],
  step_kind: ["A step", "Kind of event"],
  group_by: ["A step", "Tells runs apart"],
};

const SETTINGS = new Map([
  ["condition", "Condition"],
  ["model", "Model"],
  ["method", "Method"],
  ["depth", "Depth allowed"],
  ["max_steps", "Step cap"],
  ["repeat", "Repeat"],
]);

/** What a mapping can name besides fields. */
export const PLACES = new Map([
  ["(file)", "the file’s name"],
  ["(folder)", "the folder’s name"],
  ["(key)", "its key or arm"],
]);

export interface Option {
  /** Its `value` in a select. */
  key: string;
  title: string;
  group: string;
  use: FieldUse;
}

export const keyOf = (use: FieldUse): string =>
  use.kind === "role" ? use.role : use.kind === "setting" ? `setting:${use.name}` : "kept";

/** `recordsAreSteps` where one field may belong to a step or to its run. */
export function optionsFor(column: ColumnPreview, recordsAreSteps: boolean): Option[] {
  const { name, is_of_a_step: isOfAStep, used_as: present } = column;
  const option = (group: string, title: string, use: FieldUse): Option => ({
    key: keyOf(use),
    title,
    group,
    use,
  });
  const roles = (Object.keys(ROLES) as Role[]).map((role) => option(...ROLES[role], { kind: "role", role }));
  const ownName =
    present.kind === "setting" && !SETTINGS.has(present.name)
      ? present.name
      : name
          .toLowerCase()
          .replace(/[^\p{L}\p{N}]+/gu, " ")
          .trim()
          .replaceAll(" ", "_");
  const settings = [
    ...SETTINGS,
    ...(SETTINGS.has(ownName) || !ownName ? [] : [[ownName, "Setting"] as const]),
  ].map(([name, title]) => option("Settings", title, { kind: "setting", name }));
  const fits = ({ group, key }: Option): boolean =>
    recordsAreSteps || key === keyOf(present) || (group === "A step") === isOfAStep;
  const kept = option("", isOfAStep || PLACES.has(name) ? "Not used" : "Your field", { kind: "kept" });
  const isFirst = ({ group }: Option): boolean => group.startsWith("The ");
  return [
    kept,
    ...[...roles.filter(isFirst), ...settings, ...roles.filter((it) => !isFirst(it))].filter(fits),
  ];
}

/** Its place in a list of fields. */
export function rankOf(use: FieldUse): number {
  const roles = Object.keys(ROLES);
  if (use.kind === "role") return roles.indexOf(use.role);
  return use.kind === "setting" ? roles.indexOf("steps") - 0.5 : roles.length;
}

/** The colour of a field's tag. */
export function toneOf(use: FieldUse): "kept" | "setting" | "step" | "run" {
  if (use.kind !== "role") return use.kind;
  return ["A step", "The log"].includes(ROLES[use.role][0]) ? "step" : "run";
}
