import { useQuery } from "@tanstack/react-query";
import { read } from "../../api/queries";
import { conditionsIn } from "../compare/queries";
import { fieldsOf } from "../fields/fields";
import { CONDITION, lastWord, type Suggestion, suggestionsFor } from "./filters";

export function useSuggestions(text: string): Suggestion[] {
  const { data } = useQuery({
    ...read("overview", ""),
    enabled: lastWord(text).toLowerCase().startsWith(CONDITION),
  });
  const { data: fields = [] } = useQuery({ ...fieldsOf(), enabled: text !== "" });
  return suggestionsFor(
    text,
    conditionsIn(data).map(({ query, title }) => [query, title]),
    fields,
  );
}
