import { Scissors } from "lucide-react";
import type { ReactNode } from "react";
import type { Stop } from "../api/bindings";
import { STOPS } from "./format";

/** Why a reply ended early. */
export function StopNote({ stop }: { stop: Stop }): ReactNode {
  return (
    <p className="callout small">
      <Scissors />
      {STOPS[stop]}
    </p>
  );
}
