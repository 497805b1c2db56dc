import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useLocation, useSearchParams } from "react-router";
import { read } from "../../api/queries";
import { counted } from "../../viewer/format";
import { address, overviewRoute } from "../routes";
import { DEMO, useDemoShare, withDemo, withoutDemo } from "./demo";

/** The screens whose runs a query chooses. */
const OF_A_QUERY =
  /^\/(overview(\/(figures|repeats|scores))?|runs|compare|review(\/(counts|agreement|judge))?|ask)$/;

/** Beside runs of the user's own, says whether the demo is on this screen, and leads to the other side. */
export function DemoLine(): ReactNode {
  const { pathname } = useLocation();
  const [parameters] = useSearchParams();
  const demo = useQuery(read("status")).data?.demo;
  const sides = ["a", "b"].flatMap((side) => parameters.get(side) ?? []);
  const query = parameters.get("q") ?? "";
  const share = useDemoShare(sides.length > 0 ? sides : [query]);
  if (!demo || !(OF_A_QUERY.test(pathname) || pathname === "/review/codebook")) return null;
  const shown = share?.shown ?? 0;
  const own = withoutDemo(query);
  const toDemo = OF_A_QUERY.test(pathname)
    ? address(pathname, { q: share?.left_out ? withDemo(query) : DEMO })
    : overviewRoute(DEMO);
  return (
    <p className="demo-line small muted" data-shown={shown > 0}>
      {shown > 0
        ? `This includes ${counted(shown, "invented run")} of the demo.`
        : `The demo’s ${counted(demo.runs, "invented run")} ${demo.runs === 1 ? "is" : "are"} left out.`}{" "}
      <Link className="link" to={shown > 0 ? address(pathname, { q: own === query ? "" : own }) : toDemo}>
        {shown > 0 ? "Back to your runs" : "Show the demo"}
      </Link>
    </p>
  );
}
