import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { read } from "../../../api/queries";
import { Figure } from "../../figures/Figure";

/** More bars than this are not legible in a side panel. */
const MOST_BARS = 14;
const HEIGHT = { least: 212, most: 520, ofAxis: 52, ofBar: 19 };

/** Score and time: of every condition if they fit, and otherwise of one group, which follows the cursor. */
export function SideFigures({ query, group: entered }: { query: string; group: number | null }): ReactNode {
  const groups = useQuery(read("overview", query)).data?.groups ?? [];
  const [choice, choose] = useState<{ number: number; since: number | null } | null>(null);
  const wanted = choice?.since === entered ? choice.number : entered;
  const isCrowded = groups.length > 1 && groups.flatMap((it) => it.conditions).length > MOST_BARS;
  const group = isCrowded ? (groups.find(({ number }) => number === wanted) ?? groups[0]) : undefined;
  const bars = (group ? [group] : groups).flatMap((it) => it.conditions).length;
  // Room for each bar's name, where one group has many.
  const named = group || groups.length === 1 ? HEIGHT.ofAxis + bars * HEIGHT.ofBar : 0;
  const height = Math.min(Math.max(named, HEIGHT.least), HEIGHT.most);
  return (
    <aside className="side-figures">
      {group && (
        <div className="group-choice">
          <select
            className="input"
            aria-label="Group to draw"
            value={group.number}
            onChange={({ target }) => choose({ number: Number(target.value), since: entered })}
          >
            {groups.map(({ number, title }) => (
              <option key={number} value={number}>
                {title}
              </option>
            ))}
          </select>
        </div>
      )}
      {(["score", "time"] as const).map((kind) => (
        <div key={kind} className="panel">
          <Figure kind={kind} query={group?.query ?? query} height={height} />
        </div>
      ))}
    </aside>
  );
}
