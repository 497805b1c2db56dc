/** A code's labels, each with its run, quote and note. */

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { Code, Label } from "../../api/bindings";
import { read } from "../../api/queries";
import { Loading, Problem } from "../../kit/Notice";
import { useSettled } from "../../kit/useSettled";
import { counted, joined, runName } from "../../viewer/format";
import { pathName } from "../../viewer/paths";
import { runRoute } from "../routes";

const PAGE = 40;

export const labelRoute = ({ run, span, step }: Label): string => runRoute(run, span ?? step);

export function LabelText({ label }: { label: Label }): ReactNode {
  const { data } = useQuery(
    read("runs", `run:${label.run}`, { key: "sample", descending: false }, { offset: 0, limit: 1 }),
  );
  const run = data?.runs[0];
  const excerpt = label.quote ?? (label.step ? null : run?.answer);
  return (
    <span className="label-text">
      <span className="clip">
        <b>{run ? runName(run) : `Run ${label.run.slice(0, 6)}`}</b>{" "}
        <span className="small muted">
          {joined(
            run?.model,
            run?.dataset,
            label.step && pathName(label.step),
            label.author,
            label.detached && "detached",
          )}
        </span>
      </span>
      {excerpt && (
        <span className={label.quote ? "quote" : "clip small muted"}>
          {!label.quote && "Answered: "}
          {excerpt}
        </span>
      )}
      {label.note && <span className="wrap">{label.note}</span>}
    </span>
  );
}

interface Props {
  code: Code;
  isChecked: (label: Label) => boolean;
  onToggle: (label: Label) => void;
  onCheckAll?: (labels: Label[]) => void;
}

function moveAmongInputs(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const inputs = [...event.currentTarget.querySelectorAll("input")];
  inputs[inputs.findIndex((input) => input === event.target) + step]?.focus();
}

export function LabelChecklist({ code, isChecked, onToggle, onCheckAll }: Props): ReactNode {
  const [text, setText] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const { data, error } = useQuery({
    ...read("labels", `label:${code.name} ${useSettled(text)}`),
    placeholderData: keepPreviousData,
  });
  // The typed query may name other codes too.
  const labels = data?.filter((label) => label.code === code.name);
  return (
    <div className="stack label-checklist" onKeyDown={moveAmongInputs}>
      <div className="row">
        <input
          className="input"
          aria-label="Narrow the labels"
          placeholder="Narrow by a query such as depth:2; ↓ and Space choose"
          spellCheck={false}
          data-autofocus
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {onCheckAll && !!labels?.length && (
          <button className="button" type="button" onClick={() => onCheckAll(labels)}>
            Choose all {labels.length}
          </button>
        )}
      </div>
      {error && <Problem error={error} />}
      <div className="label-choices">
        {!labels && !error && <Loading />}
        {labels?.length === 0 && (
          <p className="muted">
            {text ? "No label matches. Shorten the query." : "This code has no labels yet."}
          </p>
        )}
        {labels?.slice(0, limit).map((label) => (
          <label key={label.id} className="choice">
            <input type="checkbox" checked={isChecked(label)} onChange={() => onToggle(label)} />
            <LabelText label={label} />
          </label>
        ))}
        {labels && labels.length > limit && (
          <button className="link" type="button" onClick={() => setLimit(limit + PAGE)}>
            Show more of the {counted(labels.length, "label")}
          </button>
        )}
      </div>
    </div>
  );
}
