import { useQuery } from "@tanstack/react-query";
import type { ComponentType, ReactNode } from "react";
import { Link, useLocation, useNavigate, useSearchParams } from "react-router";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading, Notice } from "../../kit/Notice";

/** Shows `view` for the search box's query, if that matches any run. */
export function WithRuns({ view: View }: { view: ComponentType<{ query: string }> }): ReactNode {
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const [parameters] = useSearchParams();
  const query = parameters.get("q") ?? "";
  const { data: overview, error } = useQuery(read("overview", query));
  // Esc lets go of a finding first.
  const keys = parameters.has("finding") && overview?.runs ? [] : ["Esc"];
  useActions([query !== "" && { title: "Clear the search", keys, run: () => navigate(pathname) }]);

  if (error) return <Failure title="These runs could not be summed up" error={error} />;
  if (!overview) return <Loading />;
  if (overview.runs > 0) return <View key={query} query={query} />;
  return (
    <Notice title="No run matches">
      <p>
        No run fits all of <code>{query}</code>. Leave out a word or a filter, or put <code>OR</code> between
        two.
      </p>
      <Link className="button" to={pathname}>
        Clear the search <kbd>Esc</kbd>
      </Link>
    </Notice>
  );
}
