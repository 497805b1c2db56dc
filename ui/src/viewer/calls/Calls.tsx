import clsx from "clsx";
import { type ReactNode, useContext } from "react";
import type { CellView } from "../../api/bindings";
import { Turn } from "../Turn";
import { CallDetail } from "./CallDetail";
import { CallTable } from "./CallTable";
import { CallsContext, CallTags } from "./context";

/** So few calls have nothing to sum up, and are shown whole. */
const MOST_WHOLE = 2;

interface Props {
  cell: CellView;
  current: string | null;
  onOpen: (path: string) => void;
}

export function Calls({ cell: { calls, call_table: table }, current, onOpen }: Props): ReactNode {
  const { pick } = useContext(CallsContext);
  if (calls.length > MOST_WHOLE)
    return <CallTable calls={calls} table={table} current={current} onOpen={onOpen} />;
  return (
    <Turn by={calls.length === 1 ? "Helper" : "Helpers"}>
      {calls.map((call) => (
        <div
          key={call.path}
          className={clsx("call whole", call.path === current && "current")}
          data-call={call.path}
        >
          <CallDetail call={call} onOpen={onOpen}>
            <h3>
              <button title="Select this sub-call" onClick={() => pick(call.path)}>
                Sub-call {call.path}
              </button>
            </h3>
            <CallTags path={call.path} />
          </CallDetail>
        </div>
      ))}
    </Turn>
  );
}
