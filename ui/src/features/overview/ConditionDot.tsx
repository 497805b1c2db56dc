import type { ReactNode } from "react";
import { conditionColour } from "../../viewer/tags";

export function ConditionDot({ colour }: { colour: number }): ReactNode {
  return <span className="depth-dot" style={{ background: conditionColour(colour) }} />;
}
