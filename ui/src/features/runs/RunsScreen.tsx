import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { type ReactNode, useMemo } from "react";
import { Link, useNavigate, useSearchParams } from "react-router";
import type { Sort } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { Segmented } from "../../kit/Segmented";
import { useLingering } from "../../kit/useLingering";
import { counted, joined, whole } from "../../viewer/format";
import { openSavedQueries } from "../codebook/SavedQueries";
import { pairsSentence } from "../compare/changes";
import { openCorrection, useCorrectAction } from "../correct/correcting";
import { ExportButton } from "../export/ExportDialog";
import { ColumnChooser, useFieldColumns } from "../fields/ColumnChooser";
import { useWhole } from "../import/demo";
import { openSweep } from "../rerun/rerunning";
import { address, pairsRoute, reviewRoute, runsRoute } from "../routes";
import { Hits } from "../search/Hits";
import { columnsWith, sortName } from "./columns";
import { listingOf } from "./listing";
import { RunsTable } from "./RunsTable";

const COUNT_ONLY = { offset: 0, limit: 0 };
const BY_SAMPLE: Sort = { key: "sample", descending: false };

type Tab = "hits" | "table";

export function RunsScreen(): ReactNode {
  const navigate = useNavigate();
  const [parameters] = useSearchParams();
  const asked = parameters.get("q") ?? "";
  const fields = useFieldColumns();
  const columns = useMemo(() => columnsWith(fields), [fields]);
  const key =
    columns.find(({ sort }) => sort && sortName(sort) === parameters.get("sort"))?.sort ?? BY_SAMPLE.key;
  const sort = { key, descending: parameters.has("descending") };

  const { data: listing, error } = useQuery(listingOf(asked, sort, parameters.get("tab") !== "table"));
  const { query = asked, runs, hits } = listing ?? {};
  const lingers = useLingering(query !== asked);
  const { data: pairs } = useQuery({ ...read("pairs", query, null, COUNT_ONLY), enabled: !!runs });
  const all = useWhole(query, runs?.total);
  const hasText = runs?.has_text ?? false;
  const { data: count } = useQuery({ ...read("search", query, COUNT_ONLY), enabled: hasText });
  const hitCount = (hits ?? count)?.total;
  const tab: Tab = hits?.total ? "hits" : "table";

  const show = (tab: Tab, { key, descending }: Sort): void =>
    void navigate(
      address("/runs", { q: asked, tab, sort: sortName(key), descending: descending ? "yes" : null }),
      {
        replace: true,
      },
    );
  useCorrectAction(runs?.total ? { query } : null);
  useActions([
    hasText && {
      title: "Switch between hits and runs",
      keys: ["V"],
      run: () => show(tab === "hits" ? "table" : "hits", sort),
    },
    query !== "" && { title: "Clear the search", keys: ["Esc"], run: () => navigate(runsRoute()) },
    { title: "Review these runs", keys: ["R"], run: () => navigate(reviewRoute(query)) },
    { title: "Re-run these samples…", keys: ["Shift R"], run: () => openSweep(query) },
    ...columns.map(
      ({ name, sort: key }) =>
        key && {
          title: `Sort by ${name.toLowerCase()}`,
          run: () =>
            show("table", { key, descending: sortName(key) === sortName(sort.key) && !sort.descending }),
        },
    ),
  ]);

  if (error) return <Failure title="That search could not be run" error={error} />;
  if (!listing || !runs || !all || (query !== asked && !lingers)) return <Loading />;
  if (runs.total === 0) {
    return (
      <Notice title="No run matches">
        <p>
          No run fits all of <code>{query}</code>. Leave out a word or a filter, or put <code>OR</code>{" "}
          between two.
        </p>
        <Link className="button" to={runsRoute()}>
          Show all {counted(all.runs, "run")} <kbd>Esc</kbd>
        </Link>
      </Notice>
    );
  }
  return (
    <div
      className={clsx("screen", fields.length > 0 && "with-fields")}
      style={{ "--field-columns": fields.length }}
      aria-busy={lingers}
    >
      <div className="screen-head">
        <div className="row title-row">
          <h1>
            {query && !runs.runs.some((run) => run.replaced)
              ? `${whole(runs.total)} of ${counted(all.runs, "run")}`
              : counted(runs.total, "run")}
          </h1>
          <span className="muted clip grow">
            {query ? (
              <>
                {runs.total === 1 ? "matches" : "match"} <code>{query}</code>
              </>
            ) : (
              joined(`from ${counted(all.sources, "file")}`, all.labels > 0 && counted(all.labels, "label"))
            )}
          </span>
          {query && (
            <button className="quiet" onClick={() => openSavedQueries()}>
              Save query…
            </button>
          )}
          {pairs && pairs.total > pairs.unscored && (
            <Link className="link clip" to={pairsRoute(query)}>
              {pairsSentence(pairs)} →
            </Link>
          )}
          {hasText && !!hitCount && (
            <Segmented<Tab>
              label="Show"
              value={tab}
              options={[
                ["hits", counted(hitCount, "hit")],
                ["table", counted(runs.total, "run")],
              ]}
              onChange={(tab) => show(tab, sort)}
            />
          )}
          {tab === "table" && <ColumnChooser />}
          <ExportButton />
          <button
            className="button"
            title="Re-run each of these samples (Shift R)"
            onClick={() => openSweep(query)}
          >
            Re-run…
          </button>
          <button
            className="button"
            title="Correct a setting, pair or join of these runs (Shift C)"
            onClick={() => openCorrection({ query })}
          >
            Correct…
          </button>
          <Link className="button" to={reviewRoute(query)}>
            Review these runs <kbd>R</kbd>
          </Link>
        </div>
      </div>
      {tab === "hits" && hits ? (
        <Hits query={query} first={hits} />
      ) : (
        <RunsTable
          query={query}
          columns={columns}
          total={runs.total}
          sort={listing.sort}
          firstPage={runs.runs}
          onSort={(sort) => show("table", sort)}
        />
      )}
      <div className="screen-foot">
        <span>
          <kbd>Enter</kbd> open
        </span>
        <span>
          <kbd>D</kbd> diff with its partner
        </span>
        <span>
          <kbd>M</kbd> pick any two
        </span>
        {tab === "table" && (
          <span className="push clip">
            dashed scores are Fathom’s own · ≥ some calls’ tokens were not logged · – unknown
          </span>
        )}
      </div>
    </div>
  );
}
