/** What a browser says when it cannot talk to `fathom serve`. */

import { Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { useConnection } from "../api/events";
import { Notice } from "../kit/Notice";

export function ConnectionLost(): ReactNode {
  if (useConnection() !== "lost") return null;
  return (
    <p className="callout wrong connection-lost" role="alert">
      <Unplug />
      <span>
        The connection to Fathom is lost, so nothing can be read or saved. Check that{" "}
        <code>fathom serve</code> and any SSH tunnel are still running. This page reconnects by itself.
      </span>
    </p>
  );
}

export function NoToken(): ReactNode {
  return (
    <main className="no-token">
      <Notice title="This page needs its token">
        <p role="alert">
          Open the whole address that <code>fathom serve</code> printed. It ends in a token, which is new each
          time the server starts.
        </p>
      </Notice>
    </main>
  );
}
