import { useQuery } from "@tanstack/react-query";
import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, useState } from "react";
import { NavLink, Outlet, useLocation, useNavigate, useSearchParams } from "react-router";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { counted, joined, whole } from "../../viewer/format";
import { useWhole } from "../import/demo";
import {
  correctionsRoute,
  figuresRoute,
  overviewRoute,
  pricesRoute,
  repeatsRoute,
  scoresRoute,
} from "../routes";
import { TellExperiment } from "../stories/TellExperiment";
import { ConditionsDialog } from "./ConditionsDialog";

export function OverviewLayout(): ReactNode {
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const query = useSearchParams()[0].get("q") ?? "";
  const { data: overview } = useQuery(read("overview", query));
  const all = useWhole(query, overview?.runs);
  const [showsConditions, showConditions] = useState(false);

  const views = [
    { name: "Matrix", route: overviewRoute(query) },
    { name: "Figures", route: figuresRoute(query) },
    { name: "Repeats", route: repeatsRoute(query) },
    { name: "Scores", route: scoresRoute(query) },
    { name: "Prices", route: pricesRoute },
    { name: "Corrections", route: correctionsRoute },
  ];
  const next = views[views.findIndex(({ route }) => route.split("?")[0] === pathname) + 1];
  useActions([
    ...views.map(({ name, route }) => ({ title: `Overview: ${name}`, run: () => navigate(route) })),
    { keys: ["V"], run: () => navigate(next?.route ?? overviewRoute(query)) },
    { title: "Choose and name conditions…", keys: ["C"], run: () => showConditions(true) },
  ]);

  const conditions = overview?.groups.flatMap((group) => group.conditions) ?? [];
  return (
    <div className="screen">
      <div className="screen-head">
        <div className="row title-row">
          <h1>
            {!overview || !all
              ? "Overview"
              : query
                ? `${whole(overview.runs)} of ${counted(all.runs, "run")}`
                : counted(overview.runs, "run")}
          </h1>
          <span className="muted clip grow">
            {!!overview?.runs &&
              joined(counted(overview.samples, "sample"), counted(conditions.length, "condition"))}
          </span>
          <nav className="segmented views" aria-label="Overview">
            {views.map(({ name, route }) => (
              <NavLink key={name} to={route} end>
                {name}
              </NavLink>
            ))}
          </nav>
          <button className="button conditions-button" title="C" onClick={() => showConditions(true)}>
            <SlidersHorizontal /> Conditions
          </button>
          {!!overview?.runs && <TellExperiment query={query} />}
        </div>
      </div>
      <div className="screen overview-outlet">
        <Outlet />
      </div>
      {showsConditions && <ConditionsDialog onClose={() => showConditions(false)} />}
    </div>
  );
}
