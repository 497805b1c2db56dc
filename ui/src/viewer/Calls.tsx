import clsx from "clsx";
import { CornerDownRight, TriangleAlert, Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CallView, TextSlice } from "../api/bindings";
import { counted, duration, ENDINGS, joined, usage } from "./format";
import { placeKey } from "./paths";
import { StopNote } from "./StopNote";
import { Passage } from "./text/Passage";
import { useFocusIn } from "./text/reading";

const AT_FIRST = 5;
const AT_A_TIME = 25;

interface Props {
  calls: CallView[];
  current: string | null;
  onOpen: (path: string) => void;
}

export function Calls({ calls, current, onOpen }: Props): ReactNode {
  const [limit, setLimit] = useState(AT_FIRST);
  const focus = useFocusIn(() => true);
  const hasFocus = (slice: TextSlice | null): boolean =>
    !!slice && !!focus && placeKey(slice.place) === placeKey(focus.place);
  const shown = calls.filter(
    (call, index) => index < limit || call.path === current || hasFocus(call.prompt) || hasFocus(call.reply),
  );
  const hidden = calls.length - shown.length;
  return (
    <>
      {shown.map((call) => (
        <Call key={call.path} call={call} isCurrent={call.path === current} onOpen={onOpen} />
      ))}
      {hidden > 0 && (
        <button className="link small" onClick={() => setLimit(limit + AT_A_TIME)}>
          Show more ({counted(hidden, "sub-call")} hidden)
        </button>
      )}
    </>
  );
}

function Call({
  call,
  isCurrent,
  onOpen,
}: { call: CallView; isCurrent: boolean } & Pick<Props, "onOpen">): ReactNode {
  const cost =
    call.batch_of === null
      ? joined(call.seconds !== null && duration(call.seconds), call.usage && usage(call.usage))
      : `one of a batch of ${call.batch_of}, not measured apart`;
  const facts = joined(`level ${call.level}`, call.model, cost);
  return (
    <div className={clsx("call", isCurrent && "current")} data-call={call.path}>
      <div className="row">
        <h3>Sub-call {call.path}</h3>
        <span className="small muted clip grow" title={facts}>
          {facts}
        </span>
        {call.nested_step_count !== null && (
          <button className="quiet link" onClick={() => onOpen(call.path)}>
            <CornerDownRight />
            Nested run, {counted(call.nested_step_count, "step")}
            {call.nested_ending &&
              call.nested_ending !== "answered" &&
              `, ${ENDINGS[call.nested_ending].toLowerCase()}`}
          </button>
        )}
      </div>
      {call.starved && (
        <p className="callout small">
          <Unplug />
          {call.starved}
        </p>
      )}
      <Side name="Was sent" slice={call.prompt} lines={5} />
      <Side name="Replied" slice={call.reply} lines={8} />
      {call.stop && <StopNote stop={call.stop} />}
      {call.error && (
        <p className="callout wrong small">
          <TriangleAlert />
          {call.error}
        </p>
      )}
    </div>
  );
}

function Side({ name, slice, lines }: { name: string; slice: TextSlice | null; lines: number }): ReactNode {
  return (
    <div className="call-side">
      <div className="small muted">
        <b>{name}</b> {slice ? counted(slice.chars, "character") : "nothing"}
      </div>
      {slice && <Passage slice={slice} syntax="prose" lines={lines} />}
    </div>
  );
}
