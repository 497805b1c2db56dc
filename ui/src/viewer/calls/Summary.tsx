/** What stands above a table of calls: the prompts that they share, and the tally that filters them. */

import clsx from "clsx";
import { Fragment, type ReactNode, useState } from "react";
import type { CallTable, SharedPrompt } from "../../api/bindings";
import { counted, whole } from "../format";
import { Turn } from "../Turn";
import type { Filter } from "./filters";
import { leadOf } from "./rows";

interface Props {
  table: CallTable;
  total: number;
  filters: Filter[];
  prompt: number | null;
  filter: Filter | undefined;
  onPrompt: (prompt: number | null) => void;
  onFilter: (key: string | null) => void;
}

export function Summary({ table, total, filters, prompt, filter, onPrompt, onFilter }: Props): ReactNode {
  const chip = (it: Filter): ReactNode => (
    <button
      key={it.key}
      className={clsx("tag call-filter", it.kind)}
      title={it.name}
      aria-pressed={it === filter}
      onClick={() => onFilter(it === filter ? null : it.key)}
    >
      <span className="clip">{it.name}</span> <b>{whole(it.calls.length)}</b>
    </button>
  );
  const lead = leadOf(table);
  const ofQuestion = filters.filter(({ kind }) => kind === "question");
  const asked = ofQuestion.flatMap(({ calls }) => calls);
  const shown = asked.filter((call) => call.has_question).length;
  return (
    <>
      {table.prompts.map((shared, index) => (
        <Turn key={index} by={shared.calls === total ? "All got" : `${whole(shared.calls)} got`}>
          <Shared prompt={shared}>
            {shared.calls < total && (
              <button
                className="tag call-filter"
                title="Show only the calls with this prompt"
                aria-pressed={index === prompt}
                onClick={() => onPrompt(index === prompt ? null : index)}
              >
                Prompt {index + 1}
              </button>
            )}
          </Shared>
        </Turn>
      ))}
      {asked.length > 0 && (
        <Turn by="Question">
          <div className="call-filters" role="group" aria-label="Who got the question">
            <span>
              {shown === 0 ? "None" : whole(shown)} of {counted(asked.length, "helper")} got what the map
              marks as the question
            </span>
            {ofQuestion.length > 1 && ofQuestion.map(chip)}
          </div>
        </Turn>
      )}
      <Turn by="Replied">
        <div className="call-filters" role="group" aria-label="Tally of the replies">
          {lead && <span className="small">{lead}</span>}
          {filters.filter(({ kind }) => kind !== "question").map(chip)}
          {table.tallied_by && <span className="small muted">by {table.tallied_by}</span>}
        </div>
      </Turn>
    </>
  );
}

/** With more line breaks than this, a prompt starts with its lines run together. */
const MOST_BREAKS = 4;

function Shared({ prompt: { texts }, children }: { prompt: SharedPrompt; children: ReactNode }): ReactNode {
  const isTall = texts.flatMap(({ start, end }) => (start + end).match(/\n/g) ?? []).length > MOST_BREAKS;
  const [showsLines, showLines] = useState(false);
  return (
    <p className={clsx("shared-prompt text", isTall && !showsLines && "run-on")}>
      {children}
      {texts.map(({ start, omitted, end }, index) => (
        <Fragment key={index}>
          {index > 0 && (
            <span className="tag their-part">{texts.length > 2 ? `part ${index}` : "their part"}</span>
          )}
          {start}
          {omitted > 0 && <span className="tag">{counted(omitted, "more character")}</span>}
          {end}
        </Fragment>
      ))}
      {isTall && (
        <button className="link small" onClick={() => showLines(!showsLines)}>
          {showsLines ? "Hide line breaks" : "Show line breaks"}
        </button>
      )}
    </p>
  );
}
