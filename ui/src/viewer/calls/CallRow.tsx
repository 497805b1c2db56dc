import clsx from "clsx";
import { CornerDownRight } from "lucide-react";
import { Fragment, memo, type ReactNode } from "react";
import type { CallView } from "../../api/bindings";
import { duration } from "../format";
import { CallDetail } from "./CallDetail";
import { CallTags } from "./context";
import { inputOf, troublesOf } from "./rows";

/** The columns that some call of the table has something for. */
export interface Columns {
  prompt: boolean;
  input: boolean;
  time: boolean;
}

interface Props {
  call: CallView;
  columns: Columns;
  /** What the usual replies begin with. */
  lead: string;
  isCurrent: boolean;
  isOpen: boolean;
  /** The Tab key stops at one row of a table. */
  isTabStop: boolean;
  onToggle: (path: string, isOpen: boolean) => void;
  onOpen: (path: string) => void;
}

export const CallRow = memo(function CallRow(props: Props): ReactNode {
  const { call, columns, lead, isCurrent, isOpen, isTabStop, onToggle, onOpen } = props;
  const { path, row } = call;
  const parts = row.parts.filter(Boolean);
  return (
    <div className={clsx("call", isCurrent && "current")} role="rowgroup" data-call={path}>
      <div className="call-row" role="row" onClick={() => onToggle(path, !isOpen)}>
        <span className="call-path" role="rowheader">
          <button aria-expanded={isOpen} aria-label={`Sub-call ${path}`} tabIndex={isTabStop ? 0 : -1}>
            {path}
          </button>
        </span>
        {columns.input && (
          <span className="call-input muted" role="cell">
            {inputOf(call)}
          </span>
        )}
        <span className="call-part" role="cell">
          {columns.prompt && row.prompt !== null && <span className="tag">P{row.prompt + 1}</span>}
          {call.has_question && <span className="tag has-question">Question</span>}
          <span className="clip" title={parts.join("\n")}>
            {parts.map((part, index) => (
              <Fragment key={index}>
                {index > 0 && <span className="faint"> · </span>}
                {part}
              </Fragment>
            ))}
            {parts.length === 0 && <span className="muted">Nothing of its own</span>}
          </span>
        </span>
        <span className="call-reply" role="cell">
          {call.nested_step_count !== null && (
            <CornerDownRight className="muted" role="img" aria-label="Nested run" />
          )}
          {troublesOf(call).map(({ name, tone, detail }) => (
            <span key={name} className={`tag ${tone}`} title={detail}>
              {name}
            </span>
          ))}
          <span className={clsx("clip", row.odd && "odd")} title={row.odd ?? row.reply}>
            {call.error ??
              (lead && row.reply.startsWith(lead) ? `…${row.reply.slice(lead.length)}` : row.reply)}
          </span>
          <CallTags path={path} />
        </span>
        {columns.time && (
          <span className="call-time number muted" role="cell">
            {duration(call.batch_of === null ? call.seconds : null)}
          </span>
        )}
      </div>
      {isOpen && (
        <div role="row">
          <div role="cell">
            <CallDetail call={call} onOpen={onOpen} />
          </div>
        </div>
      )}
    </div>
  );
});
