/** The query language by example, and completion of the word being typed. */

import type { FieldView } from "../../api/bindings";
import { filterFor, isMeasurement, someValues } from "../fields/fields";

export type Filter = [example: string, meaning: string];

export const EXAMPLES: Record<string, Filter[]> = {
  Text: [
    ['"a phrase"', "These words in this order"],
    ["-word", "Runs without the word"],
    ["OR", "Either side"],
    ["in:code", "Also message, thinking, output, call, variable, feedback, question, context and answer"],
    ["in:output", "Only what the code printed"],
    ["in:shown", "Only output that a model was shown"],
    ["in:unshown", "Only output that was cut, or printed as the run ended"],
    ["in:call", "Only what helpers were sent and replied"],
    ["in:note", "Only the notes on labels"],
    ["in:field", "Only the values of your own fields"],
  ],
  Setting: [
    ["depth:2", "The depth allowed"],
    ["model:kimi", "Any part of the model's name"],
    ["dataset:oolong", "The dataset, experiment or file"],
    ["sample:7", "The exact sample id"],
    ["condition:", "A condition, by its id or your name for it"],
    ["run:", "Run ids or their beginnings, with commas between"],
    ["source:logs", "Any part of a file's path"],
  ],
  Result: [
    ["score:<1", "Not fully right"],
    ["seconds:>300", "Also steps, calls and tokens; ranges such as 1..5 work too"],
    ["ending:forced", "Also answered, error, budget, cancelled and incomplete"],
    ["cause:stall", "Wrong, with this code as its likeliest cause"],
    ["cause:any", "Wrong, with a cause that is suggested or confirmed"],
    ["cause:none", "Wrong, with no cause found"],
    ["habit:syntax-error", "Has this habit; the overview lists them all"],
    ["change:broke", "Also fixed, same and unscored"],
    ["reached:2", "The deepest level at which a model was called"],
    ["seen_share:<0.5", "Under half of the input was shown to any model"],
    ["root_share:<0.1", "Under a tenth of it was shown to the main model"],
    ["input_tokens:>10000", "Tokens sent, at every level"],
    ["output_tokens:512", "Tokens written, at every level"],
  ],
  Kind: [
    ["is:log", "Has logged steps"],
    ["is:row", "A result row with no log"],
    ["is:investigation", "The work behind an answer in Ask, which is otherwise left out"],
    ["is:replaced", "Of an earlier version of its file, and otherwise left out"],
    ["is:cut", "Some output was cut before a model read it"],
    ["is:compacted", "Some prompt had lost earlier steps"],
    ["is:rerun", "Re-ran another run"],
    ["is:demo", "Of the invented demo, which is left out beside your own runs"],
    ["is:scripted", "The replies came from a script"],
    ["is:paired", "Has a partner at another depth"],
    ["is:lost", "Stopped by Fathom or by an outage, and so not scored by Fathom"],
    ["is:stopped", "Stopped by one of Fathom's budgets, or cancelled or killed"],
    ["is:outage", "The provider or the network failed"],
    ["is:rescored", "The score that counts is Fathom's own"],
    ["is:unsure", "Fathom cannot tell whether the answer is right"],
    ["is:underscored", "Plainly right, but logged below full marks"],
    ["is:suspect", "Passed, though the answer says that it found nothing"],
    ["is:disputed", "Fathom's own score is not the logged one"],
    ["is:corrected", "You corrected its settings, pair or join"],
  ],
  Review: [
    ["label:stall", "Someone gave it this code"],
    ["label:any", "Someone gave it a code"],
    ["flag:stall", "A detector or a judge suggests this code, and nobody rejected that"],
    ["flag:any", "A detector or a judge suggests any code"],
    ["judge:any", "A model has flagged it; or give part of its name"],
    ["author:ada", "Reviewed by someone with this in their name"],
    ["is:noted", "It has a note"],
    ["is:reviewed", "Someone labelled it, or found nothing"],
    ["queue:1", "In the review queue with this number"],
    ["recheck:any", "Reviewed before one of the codes came; or name the code"],
    ["is:misscored", "Someone marked its score as wrong"],
  ],
};

export interface Suggestion {
  filter: string;
  meaning: string;
  /** The whole text, once the suggestion is taken. */
  completed: string;
}

const MOST_SUGGESTIONS = 9;
export const CONDITION = "condition:";

export const lastWord = (text: string): string => /[^\s-]\S*$/.exec(text)?.[0] ?? "";

const folded = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** A name with a field's values after its colon, and before it the fields whose names hold it. */
function fieldFilters(word: string, fields: FieldView[]): Filter[] {
  const [typed = "", ...rest] = word.split(":");
  const name = folded(typed);
  // Fathom's own filter serves for a setting such as the model.
  const own = fields.filter(({ is_setting, filter }) => !is_setting || !filter.startsWith("field."));
  if (rest.length === 0) {
    const found = own.filter(({ filter }) => name !== "" && folded(filter).includes(name));
    return found.map((field) => [`${field.filter}:`, someValues(field)]);
  }
  const endsInName = ({ filter }: FieldView): boolean =>
    !filter.startsWith("field.") && folded(filter.split(".").at(-1) ?? "") === name;
  const field = own.find(({ filter }) => folded(filter) === name) ?? own.find(endsInName);
  const start = rest.join(":").replace(/^"/, "");
  if (!field || isMeasurement(field)) return [];
  return field.examples.flatMap((value): Filter[] => {
    const filter = value.toLowerCase().startsWith(start) && filterFor(field, value);
    return filter ? [[filter, ""]] : [];
  });
}

/** A condition is found by any part of its id or title; any other filter by its beginning. */
export function suggestionsFor(text: string, conditions: Filter[], fields: FieldView[]): Suggestion[] {
  const word = lastWord(text).toLowerCase();
  if (word.length < 2) return [];
  const found = word.startsWith(CONDITION)
    ? conditions.filter((filter) => filter.join(" ").toLowerCase().includes(word.slice(CONDITION.length)))
    : Object.values(EXAMPLES)
        .flat()
        .filter(([example]) => example.includes(":") && example.startsWith(word))
        .concat(fieldFilters(word, fields));
  return [...new Map(found)]
    .filter(([filter]) => filter.toLowerCase() !== word)
    .slice(0, MOST_SUGGESTIONS)
    .map(([filter, meaning]) => ({
      filter,
      meaning,
      completed: text.slice(0, -lastWord(text).length) + filter + (filter.endsWith(":") ? "" : " "),
    }));
}
