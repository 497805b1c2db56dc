import { Check, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Citation } from "../../api/bindings";
import { FIELDS, joined, runName } from "../../viewer/format";
import { DepthDot, Verdict } from "../../viewer/tags";
import { runRoute } from "../routes";

interface Props {
  citation: Citation;
  /** From 0. */
  index: number;
}

export const routeOf = ({ run, span, step }: Citation): string => runRoute(run, span ?? step);

/** The number that stands for a citation in the answer. Only a true one is a link. */
export function CitationMark({ citation, index }: Props): ReactNode {
  return citation.verified ? (
    <Link className="tag citation-mark" to={routeOf(citation)} title={citation.quote ?? undefined}>
      {index + 1}
    </Link>
  ) : (
    <span className="tag caution citation-mark" title={citation.problem ?? undefined}>
      {index + 1} unverified
    </span>
  );
}

export function CitationCard({ citation, index }: Props): ReactNode {
  const { summary: run, step, span, quote, problem, verified } = citation;
  const body = (
    <>
      <div className="row">
        <b className="number">{index + 1}</b>
        {run && <DepthDot run={run} />}
        {run && !verified ? (
          <Link className="link clip" to={runRoute(run.id)}>
            {runName(run)}
          </Link>
        ) : (
          <span className="clip">{run ? runName(run) : `Run ${citation.run}`}</span>
        )}
        {run && <Verdict run={run} />}
        <span className="muted clip grow">
          {joined(step && `step ${step}`, span && FIELDS[span.place.field].toLowerCase(), run?.model)}
        </span>
        <span className={verified ? "tag" : "tag caution"}>
          {verified ? <Check /> : <TriangleAlert />}
          {verified ? "Quote found" : "Unverified"}
        </span>
      </div>
      {quote !== null && <blockquote className="text">{quote}</blockquote>}
      {problem && <p className="small problem">{problem}</p>}
    </>
  );
  return (
    <li>
      {verified ? (
        <Link className="ask-card citation" to={routeOf(citation)}>
          {body}
        </Link>
      ) : (
        <div className="ask-card citation unverified">{body}</div>
      )}
    </li>
  );
}
