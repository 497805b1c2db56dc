import { useQuery } from "@tanstack/react-query";
import type { CallNode } from "../../api/bindings";
import { read } from "../../api/queries";
import { blindTree } from "./blind";

export function useCallTree(
  id: string,
  isBlind: boolean,
  enabled = true,
): { nodes?: CallNode[]; error: Error | null; isLoading: boolean } {
  const { data, error, isLoading } = useQuery({
    ...read("callTree", id),
    select: isBlind ? blindTree : undefined,
    enabled,
  });
  return { nodes: data, error, isLoading };
}
