import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { GroupView } from "../../api/bindings";
import { read } from "../../api/queries";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { useSettled } from "../../kit/useSettled";
import { counted } from "../../viewer/format";
import { scopeOf } from "../import/demo";
import { MeanScore } from "../scores/MeanScore";
import { conditionsIn, runCount } from "./queries";
import { SideDot } from "./SideDot";

const MOST_GROUPS = 60;

interface Props {
  title: string;
  current: string;
  /** The other side's query. Its group comes first, as that is where a fair comparison lies. */
  other: string;
  onChoose: (query: string) => void;
  onClose: () => void;
}

function groupsMatching(groups: GroupView[], typed: string, first: string): GroupView[] {
  const words = typed.toLowerCase().split(/\s+/);
  // A lone digit means a depth, and not the 2 in a model's name.
  const holds = (text: string, word: string): boolean =>
    /^\d$/.test(word) ? text.split(" ").includes(word) : text.includes(word);
  const rank = (group: GroupView): number => Number(group.conditions.some(({ query }) => query === first));
  return [...groups]
    .sort((one, other) => rank(other) - rank(one))
    .map((group) => ({
      ...group,
      conditions: group.conditions.filter(({ title, id }) =>
        words.every((word) => holds(`${title} ${id}`.toLowerCase(), word)),
      ),
    }))
    .filter((group) => group.conditions.length > 0);
}

export function SideDialog({ title, current, other, onChoose, onClose }: Props): ReactNode {
  const { data: overview } = useQuery(read("overview", scopeOf(current, other)));
  const [text, setText] = useState(
    conditionsIn(overview).some(({ query }) => query === current) ? "" : current,
  );
  const typed = text.trim();
  const settled = useSettled(typed);
  const { data: count, error } = useQuery({ ...runCount(settled), enabled: settled !== "" });
  const groups = groupsMatching(overview?.groups ?? [], typed, other);
  return (
    <Dialog title={title} width={620} onClose={onClose}>
      <Command className="chooser" label={title} shouldFilter={false} vimBindings={false} loop>
        <Command.Input
          className="input"
          data-autofocus
          placeholder="Find a condition, or type a query such as depth:2 model:kimi"
          value={text}
          onValueChange={setText}
        />
        <Command.List>
          {groups.slice(0, MOST_GROUPS).map((group) => (
            <Command.Group key={group.number} value={`group ${group.number}`} heading={group.title}>
              {group.conditions.map(({ id, label, colour, query, totals }) => (
                <Command.Item
                  key={id}
                  value={query}
                  disabled={query === other}
                  onSelect={() => onChoose(query)}
                >
                  <SideDot colour={colour} />
                  <span className="wrap">{label}</span>
                  {query === other && <span className="tag">The other side</span>}
                  {query === current && <span className="tag">Chosen</span>}
                  <span className="push small muted number">{counted(totals.runs, "run")}</span>
                  <span className="side-score number">
                    <MeanScore totals={totals} />
                  </span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
          {groups.length > MOST_GROUPS && <p className="chooser-note">Type to find the other conditions.</p>}
          {typed && (
            <Command.Item value="typed query" onSelect={() => onChoose(typed)}>
              <Search />
              <span className="clip grow">
                Runs that match <code>{typed}</code>
              </span>
              {typed === settled && count !== undefined && (
                <span className="small muted number">{counted(count, "run")}</span>
              )}
            </Command.Item>
          )}
          {error && groups.length === 0 && <Problem error={error} />}
        </Command.List>
      </Command>
    </Dialog>
  );
}
