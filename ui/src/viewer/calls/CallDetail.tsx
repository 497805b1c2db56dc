import { CornerDownRight, TriangleAlert, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import type { CallView, TextSlice } from "../../api/bindings";
import { counted, duration, ENDINGS, joined, usage } from "../format";
import { StopNote } from "../StopNote";
import { Passage } from "../text/Passage";
import { stretchOf } from "./rows";

interface Props {
  call: CallView;
  onOpen: (path: string) => void;
  /** Its heading, if it stands under no row. */
  children?: ReactNode;
}

/** A call's whole prompt and reply. */
export function CallDetail({ call, onOpen, children }: Props): ReactNode {
  const cost =
    call.batch_of === null
      ? joined(call.seconds !== null && duration(call.seconds), call.usage && usage(call.usage))
      : `one of a batch of ${call.batch_of}, not measured apart`;
  const { input, nested_step_count: steps, nested_ending: ending } = call;
  const held = joined(
    input &&
      `holds ${stretchOf(input)} of the input${input.other_stretches > 0 ? ` and ${counted(input.other_stretches, "other stretch", "other stretches")}` : ""}`,
    call.has_question && "has what the map marks as the question",
  );
  return (
    <div className="call-detail">
      <div className="row">
        {children}
        <span className="small muted wrap grow">{joined(`level ${call.level}`, call.model, cost)}</span>
        {steps !== null && (
          <button className="quiet link" onClick={() => onOpen(call.path)}>
            <CornerDownRight />
            Nested run, {counted(steps, "step")}
            {ending && ending !== "answered" && `, ${ENDINGS[ending].toLowerCase()}`}
          </button>
        )}
      </div>
      {call.starved && (
        <p className="callout small">
          <Unplug />
          {call.starved}
        </p>
      )}
      <Side name="Was sent" slice={call.prompt} lines={children ? 5 : 8} note={held} />
      <Side name="Replied" slice={call.reply} lines={8} note={call.row.odd} />
      {call.stop && <StopNote stop={call.stop} />}
      {call.error && (
        <p className="callout wrong small">
          <TriangleAlert />
          {call.error === call.reply?.text ? "The call failed." : call.error}
        </p>
      )}
    </div>
  );
}

interface SideProps {
  name: string;
  slice: TextSlice | null;
  lines: number;
  note: string | null;
}

function Side({ name, slice, lines, note }: SideProps): ReactNode {
  return (
    <div className="call-side">
      <div className="small muted wrap">
        <b>{name}</b> {joined(slice ? counted(slice.chars, "character") : "nothing", note)}
      </div>
      {slice && <Passage slice={slice} syntax="prose" lines={lines} />}
    </div>
  );
}
