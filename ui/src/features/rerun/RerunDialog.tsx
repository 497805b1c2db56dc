import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { read } from "../../api/queries";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { sampleName } from "../../viewer/format";
import type { Order, Subject } from "./draft";
import { RerunForm } from "./RerunForm";
import { cancelRerun, closeRerun, rerunJob, useRerunning } from "./rerunning";
import { startSweep } from "./sweeping";
import { useStartRerun } from "./useStartRerun";

function titleOf(subject: Subject): string {
  if (subject.kind === "new_question") return "Run a new question";
  if (subject.kind === "query") return `Re-run each sample of ${subject.query || "the study"}`;
  const sample = sampleName(subject.run).replace(/^./, (first) => first.toLowerCase());
  if (subject.kind === "bisection") return `Find the decisive step of ${sample}`;
  return subject.forkAt === null ? `Re-run ${sample}` : `Fork ${sample} at step ${subject.forkAt}`;
}

export function RerunDialog(): ReactNode {
  const subject = useRerunning((state) => state.asking);
  const isBusy = rerunJob.useJob((live) => !!live?.id);
  const startOne = useStartRerun();
  const run = subject && "run" in subject ? subject.run : null;
  const { data: plan, error } = useQuery({ ...read("rerunPlan", run?.id ?? ""), enabled: subject !== null });
  if (!subject || (!plan && !error)) return null;
  const start = async (order: Order, api_key: string | null): Promise<void> => {
    if ("request" in order)
      return startOne(run, { ...order.request, model: { ...order.request.model, api_key } });
    await startSweep(order.sweep, api_key);
    closeRerun();
  };
  return (
    <Dialog title={titleOf(subject)} width={plan && !isBusy ? 900 : 520} onClose={closeRerun}>
      {error && <Problem error={error} />}
      {isBusy && (
        <p>
          Another re-run is still going. Wait for it to end, or{" "}
          <button className="link" onClick={cancelRerun}>
            cancel it
          </button>
          .
        </p>
      )}
      {plan && !isBusy && <RerunForm subject={subject} plan={plan} start={start} />}
    </Dialog>
  );
}
