/** A step exactly as it was sent, or as it was logged. */

import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Info } from "lucide-react";
import { type ReactNode, useState } from "react";
import { commands } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { read } from "../../api/queries";
import { Dialog } from "../../kit/Dialog";
import { Loading } from "../../kit/Notice";
import { Fold } from "../../viewer/Fold";
import { counted, sentenceCase, whole } from "../../viewer/format";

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
          <Prompt run={run} step={original.step} />
        ) : (
          <Record run={run} step={original.step} />
        )}
      </div>
    </Dialog>
  );
}

const Pending = ({ error }: { error: unknown }): ReactNode =>
  error ? <p className="callout wrong">{messageOf(error)}</p> : <Loading />;

function Prompt({ run, step }: { run: string; step: string }): ReactNode {
  const { data, error } = useQuery(read("fullPrompt", run, step));
  if (!data) return <Pending error={error} />;
  return (
    <>
      {data.caveat && (
        <p className="callout">
          <Info />
          {data.caveat}
        </p>
      )}
      {data.messages.map(({ role, content }, index) => (
        <Fold
          key={index}
          startsOpen={index >= data.messages.length - 2}
          title={
            <>
              <b>{sentenceCase(role)}</b>
              <span className="clip">{content.slice(0, 200)}</span>
            </>
          }
        >
          <LongText text={content} />
        </Fold>
      ))}
    </>
  );
}

function LongText({ text }: { text: string }): ReactNode {
  const [limit, setLimit] = useState(CHUNK);
  return (
    <>
      <div className="box code mono text">{text.slice(0, limit)}</div>
      {text.length > limit && (
        <button className="link" onClick={() => setLimit(limit + CHUNK)}>
          Show more ({whole(text.length - limit)} left)
        </button>
      )}
    </>
  );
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
