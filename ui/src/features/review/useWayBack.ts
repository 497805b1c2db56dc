import { useLocation, useNavigate } from "react-router";
import { isQueueRoute } from "../routes";

/** The way back to the queue that a diff was opened from, and the run under review there. */
export function useWayBack(): { run: string; go: () => void } | null {
  const navigate = useNavigate();
  const opener = useLocation().state as { from?: string; run: string } | null;
  return opener?.from && isQueueRoute(opener.from) ? { run: opener.run, go: () => void navigate(-1) } : null;
}
