import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import type { CorrectionView } from "../../api/bindings";
import { read } from "../../api/queries";
import { HeldList } from "../../kit/HeldList";
import { ListHead } from "../../kit/ListHead";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { counted, sentenceCase } from "../../viewer/format";
import { runsRoute } from "../routes";
import { datasetScoresRoute } from "../scores/queries";
import { setUndone } from "./correcting";

const moment = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

const routeOf = ({ amendment, query }: CorrectionView): string =>
  amendment.kind === "scorer"
    ? datasetScoresRoute("", amendment.dataset)
    : runsRoute(amendment.kind === "verdicts" ? "is:misscored" : (query ?? ""));

export function CorrectionsScreen(): ReactNode {
  const navigate = useNavigate();
  const { data: corrections, error } = useQuery(read("corrections"));
  if (error) return <Failure title="The corrections could not be listed" error={error} />;
  if (!corrections) return <Loading />;
  if (corrections.length === 0) {
    return (
      <Notice title="Nothing has been corrected">
        <p>
          If a setting, a pair or a join is wrong, open the run, or search for all such runs, and press{" "}
          <kbd>Shift C</kbd>.
        </p>
        <Link className="button" to={runsRoute()}>
          Go to the runs
        </Link>
      </Notice>
    );
  }
  return (
    <div className="screen">
      <div className="row list-intro">
        <p className="muted grow">
          Corrections outlast imports and rebuilds, and never change the imported files. Where two clash, the
          newer holds.
        </p>
        {corrections.some(({ query }) => query) && (
          <Link className="link" to={runsRoute("is:corrected")}>
            All corrected runs →
          </Link>
        )}
      </div>
      <HeldList<CorrectionView>
        label="Corrections"
        identity="corrections"
        items={corrections}
        rowHeight={38}
        rowClass="correction-row"
        header={
          <ListHead rowClass="correction-row" names={["Kind", "Correction", "Applies to", "Made", ""]} />
        }
        cells={(correction) => <Cells correction={correction} />}
        onOpen={(correction) => navigate(routeOf(correction))}
        actions={[
          {
            title: "Undo this correction",
            keys: ["Delete", "Backspace"],
            run: ({ id }) => setUndone(id, true),
          },
        ]}
      />
      <div className="screen-foot">
        <span>
          <kbd>Enter</kbd> list its runs
        </span>
        <span>
          <kbd>Delete</kbd> undo
        </span>
      </div>
    </div>
  );
}

function Cells({
  correction: { id, amendment, summary, run_count, query, created },
}: {
  correction: CorrectionView;
}): ReactNode {
  return (
    <>
      <div role="gridcell">
        <span className="tag">{sentenceCase(amendment.kind)}</span>
      </div>
      <div role="gridcell" className="clip" title={summary}>
        {summary}
      </div>
      <div role="gridcell" className="clip">
        <span className="link">
          {query ? counted(run_count, "run") : amendment.kind === "scorer" ? "A dataset" : "Every file"}
        </span>
      </div>
      <div role="gridcell" className="clip muted">
        {moment.format(new Date(created))}
      </div>
      <div role="gridcell" className="number">
        <button
          className="link"
          tabIndex={-1}
          onClick={(event) => {
            event.stopPropagation();
            setUndone(id, true);
          }}
        >
          Undo
        </button>
      </div>
    </>
  );
}
