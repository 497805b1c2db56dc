import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import type { FailureRow } from "../../api/bindings";
import { report } from "../../api/errors";
import { counted } from "../../viewer/format";
import { queueOf } from "../review/start";

/** A row's title, which opens its runs as a review queue. */
export function ReviewRow({ row: { title, query, count } }: { row: FailureRow }): ReactNode {
  const navigate = useNavigate();
  const open = useMutation({
    mutationFn: async () => navigate(await queueOf(query, count)),
    onError: report,
  });
  return (
    <button
      className="link"
      title={`Review ${count === 1 ? "this run" : `these ${counted(count, "run")}`}`}
      onClick={() => open.isPending || open.mutate()}
    >
      {title}
    </button>
  );
}
