import { LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "react-router";
import { messageOf } from "../api/errors";
import { refetchFailed } from "../api/queries";

/** The list of all runs, which needs no query or id to be right. */
const WAY_OUT = "/runs";

/** An empty or failed view, with what to do next. */
export function Notice({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="notice">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function Failure({ title, error }: { title: string; error: unknown }): ReactNode {
  const { pathname, search } = useLocation();
  return (
    <Notice title={title}>
      <p role="alert">{messageOf(error)}</p>
      <div className="row">
        <button className="button" onClick={refetchFailed}>
          Try again
        </button>
        {pathname + search !== WAY_OUT && (
          <Link className="button" to={WAY_OUT}>
            Show all runs
          </Link>
        )}
      </div>
    </Notice>
  );
}

/** A refusal, shown in the form that caused it. */
export function Problem({ error }: { error: unknown }): ReactNode {
  return (
    <p className="callout wrong" role="alert">
      <TriangleAlert />
      {messageOf(error)}
    </p>
  );
}

/** It appears late, so that a quick answer causes no flicker. */
export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <LoaderCircle className="spin" />
    </div>
  );
}
