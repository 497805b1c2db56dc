import { type Query, queryOptions } from "@tanstack/react-query";
import { cache } from "../../api/backend";
import { commands } from "../../api/bindings";

export const reviewQueries = {
  ofRun: (id: string) =>
    queryOptions({ queryKey: ["run", id, "review"], queryFn: () => commands.reviewOf(id) }),
};

/** A run's own text does not change with what is said of it. */
const showsEdits = ({ queryKey: [kind, , part] }: Query): boolean =>
  kind !== "run" || part === "view" || part === "review";

/** Reads again what an edit to `run` may have changed, even if that run has left the screen. */
export async function refreshEdits(run: string): Promise<void> {
  await Promise.all([
    cache.invalidateQueries({ predicate: showsEdits }),
    cache.refetchQueries({ queryKey: ["run", run], predicate: showsEdits, type: "inactive" }),
  ]);
}
