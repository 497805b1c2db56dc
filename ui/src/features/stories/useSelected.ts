import { useEffect, useEffectEvent, useState } from "react";

/** What `read` makes of the page's selection. */
export function useSelected<T>(read: () => T | undefined): T | undefined {
  const [selected, setSelected] = useState<T>();
  const update = useEffectEvent(() => setSelected(read()));
  useEffect(() => {
    const listener = (): void => update();
    document.addEventListener("selectionchange", listener);
    return () => document.removeEventListener("selectionchange", listener);
  }, []);
  return selected;
}
