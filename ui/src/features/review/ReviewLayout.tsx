import type { ReactNode } from "react";
import { NavLink, Outlet, useNavigate, useSearchParams } from "react-router";
import { useActions } from "../../kit/actions";
import { agreementRoute, codebookRoute, countsRoute, judgeRoute, notesRoute, reviewRoute } from "../routes";
import { Author } from "./Author";

export function ReviewLayout(): ReactNode {
  const navigate = useNavigate();
  const query = useSearchParams()[0].get("q") ?? "";
  const sections = Object.entries({
    Queues: reviewRoute(query),
    Notes: notesRoute(query),
    Codebook: codebookRoute(),
    Counts: countsRoute(query),
    Agreement: agreementRoute(query),
    Judge: judgeRoute(query),
  });
  // The app itself offers the way to the notes, as they are written on other screens.
  useActions(
    sections.map(
      ([name, route]) => name !== "Notes" && { title: `Go to ${name}`, run: () => navigate(route) },
    ),
  );
  return (
    <div className="screen">
      <header className="screen-head">
        <div className="row title-row">
          <h1>Review</h1>
          <div className="grow">
            <Author />
          </div>
          <nav className="segmented views" aria-label="Review">
            {sections.map(([name, route]) => (
              <NavLink key={name} to={route} end>
                {name}
              </NavLink>
            ))}
          </nav>
        </div>
      </header>
      <Outlet />
    </div>
  );
}
