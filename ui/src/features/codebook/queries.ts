import { queryOptions } from "@tanstack/react-query";
import { commands } from "../../api/bindings";

export const fullCodebookQuery = queryOptions({
  queryKey: ["full codebook"],
  queryFn: () => commands.fullCodebook(),
});

export const savedQueriesQuery = queryOptions({
  queryKey: ["saved queries"],
  queryFn: () => commands.savedQueries(),
});

export const labelsQuery = (query: string) =>
  queryOptions({ queryKey: ["labels", query], queryFn: () => commands.labels(query) });
