import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { commands, type Hit, type SearchResults } from "../../api/bindings";
import { readWith } from "../../api/queries";
import { PagedList } from "../../kit/PagedList";
import { conditionName, FIELDS, joined, sampleName, sentenceCase, UNSHOWN } from "../../viewer/format";
import { DepthDot, Verdict } from "../../viewer/tags";
import { Segments } from "../../viewer/text/Segments";
import { useRunActions } from "../compare/pick";
import { runRoute } from "../routes";

export const HITS_IN_PAGE = 20;

const OUTSIDE_THE_LOG: Partial<Record<string, string>> = { note: "Note", field: "Field" };

/** A query of filters alone gives one such hit for each run. */
export const isWholeRun = (hit: Hit): boolean => hit.span === null && !OUTSIDE_THE_LOG[hit.field];

export const hitRoute = (hit: Hit): string => runRoute(hit.run, hit.span ?? hit.step);

export function HitCells({ hit }: { hit: Hit }): ReactNode {
  const run = hit.summary;
  return (
    <>
      <div className="row small">
        <DepthDot run={run} />
        <b className="clip">{sampleName(run)}</b>
        <span className="clip muted">
          {joined(conditionName(run), run.dataset, run.model, run.experiment)}
        </span>
        {run.score !== null && <Verdict run={run} />}
        <span className="push hit-place">
          {hit.unshown && (
            <span className="tag caution" title={sentenceCase(UNSHOWN[hit.unshown])}>
              {hit.unshown === "estimated_cut" ? "Probably not shown" : "Not shown"}
            </span>
          )}
          {joined(
            hit.step && `Step ${hit.step}`,
            OUTSIDE_THE_LOG[hit.field] ?? (hit.span && FIELDS[hit.span.place.field]),
          )}
        </span>
      </div>
      <div className="snippet">
        <Segments segments={hit.segments} />
      </div>
    </>
  );
}

export function Hits({ query, first }: { query: string; first: SearchResults }): ReactNode {
  const navigate = useNavigate();
  const actions = useRunActions();
  return (
    <PagedList<Hit>
      label="Search hits"
      identity={`hits ${query}`}
      total={first.total}
      pageSize={HITS_IN_PAGE}
      firstPage={first.hits}
      rowHeight={58}
      rowClass="hit"
      pageQuery={(page) =>
        readWith(["search"], [query, page], async () => (await commands.search(query, page)).hits)
      }
      cells={(hit) => (
        <div role="gridcell" className="hit-cell">
          <HitCells hit={hit} />
        </div>
      )}
      onOpen={(hit) => navigate(hitRoute(hit))}
      actions={actions.map((action) => ({ ...action, run: (hit) => action.run(hit.summary) }))}
    />
  );
}
