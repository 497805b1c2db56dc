import { useQuery } from "@tanstack/react-query";
import type { RunView } from "../../api/bindings";
import { read } from "../../api/queries";
import { isInvestigation } from "../../viewer/format";

/** 0 if the run cannot be forked, or until that is known. */
export function useLastForkStep({ summary, live }: RunView, isBlind: boolean): number {
  const isOffered = !live && !isBlind && !isInvestigation(summary);
  const { data: plan } = useQuery({ ...read("rerunPlan", summary.id), enabled: isOffered });
  return isOffered ? (plan?.last_fork_step ?? 0) : 0;
}
