import { useQuery } from "@tanstack/react-query";
import { commands, type RunView } from "../../api/bindings";
import { isInvestigation } from "../../viewer/format";

/** 0 if the run cannot be forked, or until that is known. */
export function useLastForkStep({ summary, live }: RunView, isBlind: boolean): number {
  const isOffered = !live && !isBlind && !isInvestigation(summary);
  const { data: plan } = useQuery({
    queryKey: ["plan", summary.id],
    queryFn: () => commands.rerunPlan(summary.id),
    enabled: isOffered,
  });
  return isOffered ? (plan?.last_fork_step ?? 0) : 0;
}
