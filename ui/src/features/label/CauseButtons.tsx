import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import type { RunSummary } from "../../api/bindings";
import { decideFlag } from "./judging";

/** Confirms or rejects the cause that is suggested for a run. */
export function CauseButtons({
  run: { id: run, cause: code, cause_basis: basis },
}: {
  run: RunSummary;
}): ReactNode {
  // A field gives a label, and no flag to decide on.
  if (code === null || basis === "field") return null;
  return (
    <>
      <button
        className="button"
        title="Label the run with it"
        onClick={() => decideFlag({ run, code }, "accept")}
      >
        <Check /> Confirm
      </button>
      <button
        className="button"
        title="The next likeliest cause takes its place"
        onClick={() => decideFlag({ run, code }, "reject")}
      >
        <X /> Reject
      </button>
    </>
  );
}
