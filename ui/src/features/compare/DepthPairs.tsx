import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import type { Change } from "../../api/bindings";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { pairsRoute, runsRoute } from "../routes";
import { pairsSentence } from "./changes";
import { NaturalComparisons } from "./NaturalComparisons";
import { PairTable } from "./PairTable";
import { conditionsIn } from "./queries";

/** What Compare shows until both sides are chosen. */
export function DepthPairs({ query, change }: { query: string; change: Change | null }): ReactNode {
  const navigate = useNavigate();
  const { data: all, error } = useQuery(read("pairs", query, null, { offset: 0, limit: 1 }));
  const { data: overview, isPending } = useQuery(read("overview", query));
  useActions([
    query !== "" && { title: "Clear the search", keys: ["Esc"], run: () => navigate(pairsRoute()) },
  ]);

  if (error) return <Failure title="The pairs could not be listed" error={error} />;
  if (!all || (all.total === 0 && isPending)) return <Loading />;
  if (all.total === 0 && conditionsIn(overview).some(({ change }) => change)) {
    return (
      <>
        <div className="screen-head">
          <h1>Each condition against its baseline</h1>
          <p className="muted">Open one to see which samples changed, or choose any two sides above.</p>
        </div>
        <NaturalComparisons query={query} isAlone />
      </>
    );
  }
  return (
    <>
      <NaturalComparisons query={query} />
      {all.total === 0 ? (
        <NoPairs query={query} />
      ) : (
        <>
          <div className="screen-head">
            <h1>{pairsSentence(all)}</h1>
            <p className="muted">
              A pair is one sample at two depths
              {query && (
                <>
                  , with a side that matches <code>{query}</code>
                </>
              )}
              . A repeat can flip too, so read a diff before blaming depth.
            </p>
          </div>
          <PairTable list={{ query, change }} counts={{ ...all, unpaired: 0 }} />
        </>
      )}
    </>
  );
}

function NoPairs({ query }: { query: string }): ReactNode {
  return query ? (
    <Notice title="No pair matches">
      <p>
        No run that fits <code>{query}</code> has a partner at another depth.
      </p>
      <Link className="button" to={pairsRoute()}>
        Show all pairs <kbd>Esc</kbd>
      </Link>
    </Notice>
  ) : (
    <Notice title="No sample was run at two depths">
      <p>
        Choose any two sides above, import the runs at another depth, or re-run a sample. To diff any two
        runs, press <kbd>M</kbd> on each in the table.
      </p>
      <Link className="button" to={runsRoute()}>
        Go to the runs
      </Link>
    </Notice>
  );
}
