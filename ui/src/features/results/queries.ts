import { queryOptions } from "@tanstack/react-query";
import { commands } from "../../api/bindings";

export const resultsQuery = (query: string, author: string | null) =>
  queryOptions({
    queryKey: ["label results", query, author],
    queryFn: () => commands.labelResults(query, author),
  });
