/** Whose labels are counted. The choice is in the address, so an export starts from what the screen shows. */

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { read } from "../../api/queries";

const EVERYONE = "*";

interface Whose {
  /** Null for everyone; undefined until it is known. */
  author: string | null | undefined;
  authors: string[];
  choose: (author: string | null) => void;
}

/** The user's own labels if they have any here, and otherwise everyone's. */
export function useAuthor(query: string): Whose {
  const [parameters, setParameters] = useSearchParams();
  const { data: status } = useQuery(read("status"));
  const { data, isPending } = useQuery(read("labelResults", query, null));
  const wanted = parameters.get("by") ?? status?.author;
  const authors = data?.authors ?? [];
  return {
    author: isPending ? undefined : (authors.find((name) => name === wanted) ?? null),
    authors,
    choose: (author) =>
      setParameters({ ...Object.fromEntries(parameters), by: author ?? EVERYONE }, { replace: true }),
  };
}

interface Props {
  authors: string[];
  value: string | null;
  onChange: (author: string | null) => void;
}

export function AuthorSelect({ authors, value, onChange }: Props): ReactNode {
  const { data: status } = useQuery(read("status"));
  return (
    <select
      className="input"
      aria-label="Whose labels"
      value={value ?? ""}
      onChange={(event) => onChange(event.target.value || null)}
    >
      <option value="">Everyone’s labels</option>
      {authors.map((name) => (
        <option key={name} value={name}>
          {name === status?.author ? "Your labels" : `${name}’s labels`}
        </option>
      ))}
    </select>
  );
}
