/** A step exactly as it was sent, or as it was logged. */

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { commands } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { read } from "../../api/queries";
import { Dialog } from "../../kit/Dialog";
import { Loading } from "../../kit/Notice";
import { counted } from "../../viewer/format";
import { Prompt } from "./Prompt";

export type Original = { kind: "prompt"; step: string } | { kind: "record"; step: string | null };

const CHUNK = 30_000;

export function OriginalDialog({
  run,
  original,
  onClose,
}: {
  run: string;
  original: Original;
  onClose: () => void;
}): ReactNode {
  const title = `${original.kind === "prompt" ? "Full prompt" : "Raw record"}${original.step ? ` of step ${original.step}` : ""}`;
  return (
    <Dialog title={title} width={920} onClose={onClose}>
      <div className="dialog-body stack original" tabIndex={0} data-autofocus>
        {original.kind === "prompt" ? (
          <LoadedPrompt run={run} step={original.step} />
        ) : (
          <Record run={run} step={original.step} />
        )}
      </div>
    </Dialog>
  );
}

const Pending = ({ error }: { error: unknown }): ReactNode =>
  error ? <p className="callout wrong">{messageOf(error)}</p> : <Loading />;

function LoadedPrompt({ run, step }: { run: string; step: string }): ReactNode {
  const { data, error } = useQuery(read("fullPrompt", run, step));
  return data ? <Prompt prompt={data} /> : <Pending error={error} />;
}

function Record({ run, step }: { run: string; step: string | null }): ReactNode {
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ["rawRecord", run, step],
    queryFn: ({ pageParam }) => commands.rawRecord(run, step, pageParam, CHUNK),
    initialPageParam: 0,
    getNextPageParam: ({ start, text, total }) => (start + text.length < total ? start + text.length : null),
  });
  const first = data?.pages[0];
  if (!data || !first) return <Pending error={error} />;
  return (
    <>
      <p className="small muted wrap">
        {counted(first.total, "character")}, as they stand in {first.path}
      </p>
      <div className="box code mono text record">{data.pages.map(({ text }) => text)}</div>
      {hasNextPage && (
        <button className="link" onClick={() => fetchNextPage()}>
          Show more
        </button>
      )}
    </>
  );
}
