import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { whole } from "../../viewer/format";
import { SearchBar } from "./SearchBar";
import { MOST_MATCHES } from "./texts";
import type { Find } from "./useFind";

export function FindBar({ find, cutTexts }: { find: Find; cutTexts: number }): ReactNode {
  const count = find.matches.length;
  const total = whole(count) + (count === MOST_MATCHES ? " or more" : "");
  return (
    <SearchBar
      label="Find in this run"
      words={find.words}
      cutTexts={cutTexts}
      onChange={find.setWords}
      onEnter={(isBackwards) => find.step(isBackwards ? -1 : 1)}
    >
      <output>{count > 0 ? `${whole(find.index + 1)} of ${total}` : find.words && "Not found"}</output>
      {count > 0 && (
        <>
          <button className="icon-button" title="Previous match" onClick={() => find.step(-1)}>
            <ChevronUp />
          </button>
          <button className="icon-button" title="Next match" onClick={() => find.step(1)}>
            <ChevronDown />
          </button>
        </>
      )}
    </SearchBar>
  );
}
