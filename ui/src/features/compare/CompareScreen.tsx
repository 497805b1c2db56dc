import type { ReactNode } from "react";
import { useSearchParams } from "react-router";
import { DepthPairs } from "./DepthPairs";
import { listIn } from "./pairs";
import { SidePickers } from "./SidePickers";
import { TwoSides } from "./TwoSides";

export function CompareScreen(): ReactNode {
  const [parameters] = useSearchParams();
  const list = listIn(parameters);
  return (
    <div className="screen">
      <SidePickers a={parameters.get("a") ?? ""} b={parameters.get("b") ?? ""} />
      {"a" in list ? <TwoSides {...list} /> : <DepthPairs {...list} />}
    </div>
  );
}
