import * as Tooltip from "@radix-ui/react-tooltip";
import { type ReactNode, useEffect, useState } from "react";
import { runActionFor } from "./actions";
import { useSettled } from "./useSettled";

/** A tooltip over its positioned parent. Only what is pointed at mounts one, so a thousand marks cost nothing. */
export function Tip({ children }: { children: ReactNode }): ReactNode {
  // It waits for the pointer or the cursor to rest.
  const [isDue, setDue] = useState(false);
  useEffect(() => void setDue(true), []);
  if (!useSettled(isDue)) return null;
  return (
    <Tooltip.Provider disableHoverableContent>
      <Tooltip.Root open>
        <Tooltip.Trigger asChild>
          <span className="tip-anchor" />
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content
            className="tip"
            sideOffset={6}
            collisionPadding={8}
            hideWhenDetached
            // Radix would keep Esc for itself.
            onEscapeKeyDown={runActionFor}
          >
            {children}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
