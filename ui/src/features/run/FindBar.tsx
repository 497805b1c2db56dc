import { ChevronDown, ChevronUp, Scissors, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { messageOf } from "../../api/errors";
import { Segmented } from "../../kit/Segmented";
import { UNSHOWN, whole } from "../../viewer/format";
import type { Find, Scope } from "./useFind";

function tally({ results, error, index }: Find): string {
  if (error) return messageOf(error);
  if (!results) return "";
  if (results.total === 0) return "No match";
  const listed = results.matches.length;
  return `${whole(index + 1)} of ${listed < results.total ? `the first ${whole(listed)} of ` : ""}${whole(results.total)}`;
}

export function FindBar({ find, hasContext }: { find: Find; hasContext: boolean }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, [find.opened]);
  if (!find.opened) return null;
  const { scope } = find.opened;
  const unshown = find.results?.matches[find.index]?.unshown;
  const note = find.results?.first_shown ?? (unshown && `This match was ${UNSHOWN[unshown]}.`);
  return (
    <div className="find-bar row" role="search">
      <input
        ref={input}
        className="input grow"
        aria-label="Find"
        spellCheck={false}
        value={find.needle}
        placeholder={scope === "run" ? "Find in this run, nested runs included" : "Find in the context"}
        onChange={(event) => find.setNeedle(event.target.value)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing || !["Enter", "Escape"].includes(event.key)) return;
          event.preventDefault();
          if (event.key === "Enter") find.step(event.shiftKey ? -1 : 1);
          else find.close();
        }}
      />
      <output className="small muted number">{tally(find)}</output>
      <button className="icon-button" title="Previous (Shift Enter)" onClick={() => find.step(-1)}>
        <ChevronUp />
      </button>
      <button className="icon-button" title="Next (Enter)" onClick={() => find.step(1)}>
        <ChevronDown />
      </button>
      {hasContext && (
        <Segmented<Scope>
          label="Where"
          value={scope}
          options={[
            ["run", "Run"],
            ["context", "Context"],
          ]}
          onChange={find.open}
        />
      )}
      <button className="icon-button" title="Close (Esc)" onClick={find.close}>
        <X />
      </button>
      {note && (
        <p className="callout small" role="status">
          <Scissors />
          {note}
        </p>
      )}
    </div>
  );
}
