import { useQuery } from "@tanstack/react-query";
import { LoaderCircle, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { NavLink, Outlet } from "react-router";
import { read } from "../../api/queries";
import { ENDINGS, joined } from "../../viewer/format";
import { askJob } from "./asking";
import { answerRoute, askRoute, PENDING_ROUTE } from "./routes";

export function AskLayout(): ReactNode {
  const { data: earlier = [] } = useQuery(read("investigations"));
  const pending = askJob.useJob((pending) => pending?.question);
  return (
    <div className="ask">
      <nav className="ask-list" aria-label="Questions">
        <NavLink className="row" to={askRoute()} end>
          <Plus /> New question
        </NavLink>
        {pending !== undefined && (
          <NavLink className="row" to={PENDING_ROUTE}>
            <LoaderCircle className="spin" />
            <span className="clip">{pending}</span>
          </NavLink>
        )}
        {earlier.length > 0 && <h2 className="small muted">Earlier</h2>}
        {earlier.map((run) => (
          <NavLink key={run.id} to={answerRoute(run.id)} title={run.question ?? undefined}>
            <span className="asked">{run.question}</span>
            <div className="small muted clip">
              {joined(run.model, run.ending !== "answered" && ENDINGS[run.ending])}
            </div>
          </NavLink>
        ))}
      </nav>
      <div className="ask-body">
        <Outlet />
      </div>
    </div>
  );
}
