import type { ReactNode } from "react";

const EXAMPLES: Record<string, [example: string, meaning: string][]> = {
  Text: [
    ['"a phrase"', "These words in this order"],
    ["-word", "Runs without the word"],
    ["OR", "Either side"],
    ["in:code", "Also message, thinking, output, call, variable, question, context and answer"],
    ["in:output", "Only what the code printed"],
    ["in:call", "Only what helpers were sent and replied"],
    ["in:note", "Only the notes on labels"],
  ],
  Setting: [
    ["depth:2", "The depth allowed"],
    ["model:kimi", "Any part of the model's name"],
    ["dataset:oolong", "The dataset, experiment or file"],
    ["sample:7", "The exact sample id"],
    ["is:log", "Also row, rerun, scripted and paired"],
    ["source:logs", "Any part of a file's path"],
  ],
  Result: [
    ["score:<1", "Not fully right"],
    ["seconds:>300", "Also steps, calls and tokens; ranges such as 1..5 work too"],
    ["ending:forced", "Also answered, error, budget, cancelled and incomplete"],
    ["change:broke", "Also fixed, same and unscored"],
    ["reached:2", "The deepest level at which a model was called"],
    ["label:stall", "Runs that you gave this code"],
  ],
};

export function QueryHelp({ onPick }: { onPick: (example: string) => void }): ReactNode {
  return (
    <dl className="query-help">
      {Object.entries(EXAMPLES).map(([name, examples]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {examples.map(([example, meaning]) => (
              <button key={example} tabIndex={-1} title={meaning} onClick={() => onPick(example)}>
                {example}
              </button>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}
