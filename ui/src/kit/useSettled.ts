import { useEffect, useState } from "react";

const PAUSE_MILLISECONDS = 120;

/** `value`, once it has stopped changing. */
export function useSettled<T>(value: T, milliseconds = PAUSE_MILLISECONDS): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}
