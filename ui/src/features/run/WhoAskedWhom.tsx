import { type ReactNode, useMemo } from "react";
import type { RunReview } from "../../api/bindings";
import { Problem } from "../../kit/Notice";
import { CallTree } from "../../viewer/tree/CallTree";
import { openFlags } from "../label/review";
import { useCallTree } from "./useCallTree";
import type { Go } from "./usePosition";

interface Props {
  id: string;
  review: RunReview;
  isBlind: boolean;
  at: string;
  go: Go;
}

export function WhoAskedWhom({ id, review, isBlind, at, go }: Props): ReactNode {
  const { nodes, error } = useCallTree(id, isBlind);
  const flags = useMemo(() => openFlags(review.flags), [review.flags]);
  if (error) return <Problem error={error} />;
  return nodes && <CallTree nodes={nodes} flags={flags} current={at} onOpen={go} />;
}
