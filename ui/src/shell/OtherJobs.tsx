import { useQuery } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { type CommandName, commands } from "../api/bindings";
import { report } from "../api/errors";
import { isOwnJob } from "../api/jobs";
import { read } from "../api/queries";

const NAMES: Record<string, string> = {
  ask: "A question",
  import_paths: "An import",
  judge: "The judge",
  rerun: "A re-run",
  run_sweep: "A sweep",
  try_judge: "The judge’s trial",
} satisfies Partial<Record<CommandName, string>>;

/** Work goes on when its tab is closed or reloaded, and may be spending money, so every tab can stop it. */
export function OtherJobs(): ReactNode {
  const { data: jobs = [] } = useQuery(read("jobs"));
  return jobs
    .filter(({ id, command }) => command in NAMES && !isOwnJob(id))
    .map(({ id, command }) => (
      <div key={id} className="row" role="status">
        <LoaderCircle className="spin" />
        <span className="grow">
          {NAMES[command]} is running. It was started in another tab, or before a reload.
        </span>
        <button className="link" onClick={() => commands.cancelJob(id).catch(report)}>
          Stop
        </button>
      </div>
    ));
}
