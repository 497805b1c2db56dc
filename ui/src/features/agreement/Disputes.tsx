import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import type { Agreement, Code, Dispute } from "../../api/bindings";
import { report } from "../../api/errors";
import { cache, read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { HeldList } from "../../kit/HeldList";
import { KeyHints } from "../../kit/KeyHints";
import { Segmented } from "../../kit/Segmented";
import { counted, joined, runName, whole } from "../../viewer/format";
import { CodeName } from "../codebook/CodeName";
import { labelRoute } from "../codebook/labels";
import { runRoute } from "../routes";
import { rule, undoRuling } from "./rulings";

const evidenceQuery = ({ run, code }: Dispute) => read("labels", `run:${run.id} label:${code}`);

interface Props {
  agreement: Agreement;
  codes: Code[];
  query: string;
}

export function Disputes({ agreement: { disagreements, unsettled }, codes, query }: Props): ReactNode {
  const navigate = useNavigate();
  useActions([{ title: "Undo the last ruling", keys: ["Z", "Mod Z"], run: undoRuling }]);
  const open = (dispute: Dispute): void =>
    void cache.fetchQuery(evidenceQuery(dispute)).then((labels) => {
      const label = labels.find(({ span, step }) => span ?? step);
      return navigate(label ? labelRoute(label) : runRoute(dispute.run.id));
    }, report);
  const heading =
    disagreements.length === 0
      ? "No disagreements"
      : unsettled === 0
        ? "Every disagreement is settled"
        : `${counted(unsettled, "disagreement")} to settle`;
  return (
    <section className="screen disputes">
      <div className="row">
        <h2>{heading}</h2>
        <span className="small muted clip grow">
          {unsettled > disagreements.length
            ? `The first ${whole(disagreements.length)} are listed.`
            : disagreements.length > 0
              ? "A ruling decides the joint count only."
              : "Review more of the same runs to test the codebook further."}
        </span>
      </div>
      {disagreements.length > 0 && (
        <>
          <HeldList<Dispute>
            label="Disagreements"
            identity={`disputes ${query}`}
            items={disagreements}
            rowHeight={76}
            rowClass="dispute-row"
            cells={(dispute) => (
              <Row dispute={dispute} code={codes.find(({ name }) => name === dispute.code)} />
            )}
            onOpen={open}
            actions={[
              { title: "Rule that the code applies", keys: ["A"], run: (dispute) => rule(dispute, true) },
              { title: "Rule that the code is absent", keys: ["X"], run: (dispute) => rule(dispute, false) },
              { title: "Take the ruling back", keys: ["U"], run: (dispute) => rule(dispute, null) },
            ]}
          />
          <KeyHints hints={{ Enter: "open the run", A: "applies", X: "absent", U: "take back", Z: "undo" }} />
        </>
      )}
    </section>
  );
}

function Row({ dispute, code }: { dispute: Dispute; code: Code | undefined }): ReactNode {
  const { run, applied_by, withheld_by, ruling } = dispute;
  const { data: labels } = useQuery(evidenceQuery(dispute));
  const note = labels?.find((label) => label.note)?.note;
  const quote = labels?.find((label) => label.quote)?.quote;
  return (
    <>
      <div role="gridcell">
        <div className="clip" title={code?.definition}>
          <b>{code ? <CodeName code={code} /> : dispute.code}</b>{" "}
          <span className="muted">
            applied by {applied_by.join(", ")}; not by {withheld_by.join(", ")}
          </span>
        </div>
        <div className="clip small">
          {runName(run)} <span className="muted">{joined(run.model, run.dataset)}</span>
        </div>
        <div className="clip small muted">
          {joined(note, quote && `“${quote}”`) || (run.answer && `Answered: ${run.answer}`)}
        </div>
      </div>
      <div role="gridcell" onClick={(event) => event.stopPropagation()}>
        <Segmented<boolean | null>
          label="Ruling"
          value={ruling}
          options={[
            [true, "Applies"],
            [false, "Absent"],
          ]}
          onChange={(applies) => rule(dispute, applies === ruling ? null : applies)}
        />
      </div>
    </>
  );
}
