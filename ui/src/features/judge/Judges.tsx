import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { toast } from "sonner";
import { commands } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { counted } from "../../viewer/format";
import { scopeOf } from "../import/demo";
import { reviewRoute, runsRoute } from "../routes";
import { forgetReport } from "./session";

const flaggedBy = (model: string): string =>
  /[\s"]/.test(model) ? `judge:"${model.split('"')[0]}"` : `judge:${model}`;

async function withdraw(model: string): Promise<void> {
  const flags = await commands.withdrawJudge(model);
  forgetReport();
  toast(`Withdrew ${counted(flags, "flag")}. Judging again as before brings them back, with no calls.`);
  await sync();
}

/** The models that have flags in the study. */
export function Judges({ query }: { query: string }): ReactNode {
  const scope = scopeOf(query);
  const flagged = (model: string): string => `${scope} ${flaggedBy(model)}`.trim();
  const { data: judges = [] } = useQuery(read("judges", scope));
  if (judges.length === 0) return null;
  return (
    <section className="panel stack" aria-label="Flags by models">
      <h2>Flags by models</h2>
      {judges.map(({ model, flags, runs }) => (
        <div key={model} className="row">
          <b className="clip">{model}</b>
          <Link className="link grow" to={runsRoute(flagged(model))}>
            {counted(flags, "flag")} on {counted(runs, "run")}
          </Link>
          <Link className="button" to={reviewRoute(flagged(model))}>
            Review them
          </Link>
          <button className="button" title="Labels stay" onClick={() => withdraw(model).catch(report)}>
            Withdraw
          </button>
        </div>
      ))}
    </section>
  );
}
