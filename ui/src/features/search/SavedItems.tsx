import { useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import type { ReactNode } from "react";
import { read } from "../../api/queries";

const MOST_SHOWN = 6;

/** The saved queries whose names hold every word typed. */
export function SavedItems({
  words,
  onPick,
}: {
  words: string[];
  onPick: (query: string) => void;
}): ReactNode {
  const { data = [] } = useQuery(read("savedQueries"));
  const found = data.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)));
  if (found.length === 0) return null;
  return (
    <Command.Group heading="Saved queries">
      {found.slice(0, MOST_SHOWN).map(({ name, query }) => (
        <Command.Item key={name} value={`saved ${name}`} onSelect={() => onPick(query)}>
          <span className="clip">{name}</span>
          <code className="clip grow muted">{query}</code>
        </Command.Item>
      ))}
    </Command.Group>
  );
}
