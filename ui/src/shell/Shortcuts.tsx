import type { ReactNode } from "react";
import { Dialog } from "../kit/Dialog";
import { keyLabel } from "../kit/keys";

const GROUPS: Record<string, [meaning: string, ...keys: string[]][]> = {
  Anywhere: [
    ["Search, or run a command", "Mod K", "/"],
    ["Go to a tab", "Mod 1–5"],
    ["Back, forward", "Alt ←", "Alt →"],
    ["Import files", "Mod O"],
    ["Import a folder", "Mod Shift O"],
    ["Sources and watched folders", "Mod 6"],
    ["Ask the traces", "Mod J"],
    ["Ask about this run or pair", "Shift Q"],
    ["Export", "Mod E"],
    ["Save the query", "Mod S"],
    ["This sheet", "?"],
  ],
  "In the overview": [
    ["Move through the matrix", "←", "→", "↑", "↓"],
    ["Open the cell", "Enter"],
    ["Highlight the next finding, none", "F", "Esc"],
    ["All, changed or missed samples", "S"],
    ["Next view", "V"],
    ["Conditions", "C"],
  ],
  "In a list": [
    ["Next, previous", "J", "K"],
    ["Open", "Enter"],
    ["Diff with the run's partner", "D"],
    ["Pick two runs to diff", "M"],
    ["Next tab", "V"],
    ["Review these runs", "R"],
    ["Show how it is read", "C"],
  ],
  Comparing: [
    ["Choose a side", "A", "B"],
    ["Swap sides", "S"],
    ["Show or hide the figures", "F"],
    ["All repeats of the pair", "R"],
  ],
  Correcting: [
    ["Correct the run, or all that match", "Shift C"],
    ["Undo the last correction", "Shift Z"],
    ["Add a price", "N"],
    ["Remove a price or a correction", "Delete"],
    ["Previous, next dataset's scores", "[", "]"],
  ],
  Labelling: [
    ["Apply a code, by the key beside it", "1–9"],
    ["Whole run, or this step", "A"],
    ["Write a note", "N"],
    ["Note on the last label", "Shift N"],
    ["Find or make a code, and apply it", "+"],
    ["Go to a flag's evidence", "L"],
    ["Accept, reject the flag", "V", "⌫"],
    ["Pin the decisive step", "Shift D"],
    ["Mark the score as wrong", "Shift S"],
    ["Pin the last label as an example", "Shift E"],
    ["Show or hide definitions", "Shift H"],
    ["Undo", "Z", "Mod Z"],
  ],
  "In a queue": [
    ["Reviewed, nothing found", "0"],
    ["Back, next unreviewed", "[", "]"],
    ["Neighbouring runs", "←", "→"],
    ["Diff with the partner, and back", "D"],
  ],
  "On the board of notes": [
    ["Select", "Space", "X"],
    ["Make a code of them, or of the group", "+"],
    ["Put in a code by its key, or by its name", "1–9", "L"],
    ["Take out of the code", "⌫"],
    ["Find the rest of the code", "F"],
  ],
  "Finding the rest": [
    ["Yes, no, skip", "Y", "N", "S"],
    ["Open the run, and come back", "Enter", "Esc"],
  ],
  "In a run": [
    ["Next, previous step", "J", "K"],
    ["Next, previous helper of the step", "Shift J", "Shift K"],
    ["The task, the ending", "Home", "End"],
    ["Find in the run", "F", "Mod F"],
    ["Search the context", "C"],
    ["Where the expected answer appears", "X"],
    ["Show or hide thinking", "H"],
    ["Full prompt, raw record", "P", "O"],
    ["Labels, details or tokens", "S"],
    ["Diff with partner, pick for a diff", "D", "M"],
    ["Re-run", "Shift R"],
  ],
  "In a diff": [
    ["Next, previous row", "J", "K"],
    ["Left or right run", "←", "→"],
    ["Open or close the row", "Enter"],
    ["First difference", "F"],
    ["Read the step in its run", "O"],
    ["Previous, next pair", "[", "]"],
    ["Swap sides", "S"],
    ["Re-run the chosen side", "Shift R"],
  ],
  "In the codebook": [
    ["New code, edit", "N", "E"],
    ["Merge, split", "M", "S"],
    ["Retire or bring back", "X"],
    ["Take a field as labels", "T"],
    ["Show or hide the unused codes", "U"],
    ["Pin examples, add a detector", "P", "D"],
    ["Undo", "Z"],
  ],
  "In the counts": [
    ["Move among the cells", "←", "→", "↑", "↓"],
    ["Labels or flags", "F"],
    ["Next author", "A"],
  ],
  "In agreement": [
    ["Send my labels, merge theirs", "S", "M"],
    ["The code applies, is absent", "A", "X"],
    ["Take the ruling back, undo", "U", "Z"],
  ],
  "From a run or a diff": [
    ["Tell the story, also of a finding", "Shift T"],
    ["Replay", "Shift P"],
    ["Pause the replay, step back, forward", "K", ",", "."],
    ["Add the selection or step to a story", "Shift A"],
    ["Export as one HTML file", "Shift X"],
  ],
  "In a story": [
    ["Next, previous slide", "J", "K"],
    ["Move the slide", "Alt ↑", "Alt ↓"],
    ["Edit its words, stop", "Enter", "Esc"],
    ["Speaker notes", "N"],
    ["Add, duplicate, hide, delete", "A", "D", "H", "Delete"],
    ["Hide a text, the selected one", "X", "Mod Shift X"],
    ["Undo, redo", "Z", "Y"],
    ["Present, from this slide", "P", "Shift P"],
    ["Export as one HTML file", "Shift X"],
  ],
};

export function Shortcuts({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" width={1120} onClose={onClose}>
      <div className="dialog-body" tabIndex={0}>
        <div className="shortcuts">
          {Object.entries(GROUPS).map(([name, rows]) => (
            <section key={name}>
              <h3>{name}</h3>
              {rows.map(([meaning, ...keys]) => (
                <div key={meaning} className="row">
                  <span className="grow">{meaning}</span>
                  {keys.map((key) => (
                    <kbd key={key}>{keyLabel(key)}</kbd>
                  ))}
                </div>
              ))}
            </section>
          ))}
        </div>
      </div>
    </Dialog>
  );
}
