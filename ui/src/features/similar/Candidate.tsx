import clsx from "clsx";
import type { ReactNode } from "react";
import type { Candidate, CandidateExcerpt } from "../../api/bindings";
import { sampleName, sentenceCase } from "../../viewer/format";
import { RunTags, Verdict } from "../../viewer/tags";
import { Segments } from "../../viewer/text/Segments";

export function CandidateName({ candidate: { summary, condition } }: { candidate: Candidate }): ReactNode {
  return (
    <span className="row candidate-name">
      <span className="clip" title={`${sampleName(summary)} · ${condition}`}>
        <b>{sampleName(summary)}</b> · {condition}
      </span>
      {summary.score !== null && <Verdict run={summary} />}
      <RunTags run={summary} />
    </span>
  );
}

export function Excerpt({ excerpt: { field, step, segments } }: { excerpt: CandidateExcerpt }): ReactNode {
  return (
    <p className="candidate-excerpt">
      <span className="small">{step ? `Step ${step}, ${field}` : sentenceCase(field)}:</span>{" "}
      <span className={clsx(["code", "output", "answer"].includes(field) && "mono")}>
        <Segments segments={segments} />
      </span>
    </p>
  );
}
