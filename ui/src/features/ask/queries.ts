import { queryOptions } from "@tanstack/react-query";
import { type AskScope, commands } from "../../api/bindings";

export const askQueries = {
  all: () => queryOptions({ queryKey: ["investigations"], queryFn: () => commands.investigations() }),
  one: (id: string) =>
    queryOptions({ queryKey: ["investigation", id], queryFn: () => commands.investigation(id) }),
  plan: (scope: AskScope) =>
    queryOptions({ queryKey: ["ask plan", scope], queryFn: () => commands.askPlan(scope) }),
};
