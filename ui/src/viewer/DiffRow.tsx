/** The parts of one row of a diff. */

import clsx from "clsx";
import { ChevronDown, ChevronRight, CornerDownRight, Target } from "lucide-react";
import type { ReactNode } from "react";
import type { FieldDiff, Label, NestedSide, Relation, RowSide } from "../api/bindings";
import { counted, FIELDS } from "./format";
import { lastNumber } from "./paths";
import { DecisiveTag, LabelTags, OutcomeIcon, type Pin } from "./tags";
import { Segments } from "./text/Segments";

export type Side = "a" | "b";

const RELATIONS: Record<Relation, [sign: string, meaning: string]> = {
  same: ["=", "The same code with the same output"],
  similar: ["≈", "The same kind of action with the same outcome"],
  different: ["≠", "The same kind of action with another outcome"],
  only_a: ["−", "Only on the left"],
  only_b: ["+", "Only on the right"],
};

export function Pairing({
  relation,
  a,
  b,
}: {
  relation: Relation | null;
  a: ReactNode;
  b: ReactNode;
}): ReactNode {
  const [sign, meaning] = relation ? RELATIONS[relation] : [];
  return (
    <div className="pairing">
      {a}
      <span className={clsx("relation", relation)} title={meaning}>
        {sign}
      </span>
      {b}
    </div>
  );
}

interface Control {
  side: Side;
  /** Left out where no keys move a cursor, and then Tab reaches every cell. */
  isChosen?: boolean;
  isOpen: boolean;
  onChoose?: () => void;
  onToggle: () => void;
}

function Cell({
  className,
  children,
  ...control
}: Control & { className?: string; children?: ReactNode }): ReactNode {
  return (
    <button
      className={clsx("diff-cell", children ? className : "gap")}
      data-side={control.side}
      aria-current={control.isChosen}
      aria-expanded={control.isOpen}
      aria-label={children ? undefined : "Nothing like it in this run"}
      tabIndex={control.isChosen === false ? -1 : 0}
      onFocus={control.onChoose}
      onClick={({ currentTarget }) => {
        currentTarget.focus();
        control.onToggle();
      }}
    >
      {children}
    </button>
  );
}

const Chevron = ({ isOpen }: { isOpen: boolean }): ReactNode => (
  <span className="outcome chevron">{isOpen ? <ChevronDown /> : <ChevronRight />}</span>
);

interface StepProps extends Control {
  paths: string[];
  content: RowSide | null;
  labels: Label[];
  pins: Pin[];
  isQuiet: boolean;
}

export function StepCell({ paths, content, labels, pins, isQuiet, ...control }: StepProps): ReactNode {
  if (!content) return <Cell {...control} />;
  const { action, evidence, remark } = content;
  const last = paths.length > 1 && paths.at(-1);
  return (
    <Cell {...control} className={clsx((isQuiet || action.kind === "talk") && "lead-in")}>
      <span className="row cell-title">
        <span className="step-number">
          {content.path}
          {last && `–${lastNumber(last)}`}
        </span>
        <span className="caption wrap">{action.caption}</span>
        {action.kind !== "talk" && <OutcomeIcon outcome={action.outcome} />}
        {remark && <span className={clsx("remark wrap", action.outcome)}>{remark}</span>}
        {content.expected_first_seen && (
          <span className="tag right">
            <Target />
            Expected answer first seen
          </span>
        )}
        <LabelTags labels={labels} />
        <DecisiveTag pins={pins} />
        <Chevron isOpen={control.isOpen} />
      </span>

      {evidence.map(({ field, segments }, index) => (
        <span key={index} className={`evidence ${field}`}>
          <span className="speaker">{FIELDS[field]}</span>
          <span className="mono text">
            <Segments segments={segments} />
          </span>
        </span>
      ))}
    </Cell>
  );
}

export function NestedCell({ content, ...control }: Control & { content: NestedSide | null }): ReactNode {
  if (!content) return <Cell {...control} />;
  return (
    <Cell {...control}>
      <span className="row cell-title">
        <span className="outcome">
          <CornerDownRight />
        </span>
        <span className="caption">
          {content.step_count > 0 ? "Nested run" : "Plain sub-call"} {content.path}
        </span>
        {content.step_count > 0 && <span className="muted small">{counted(content.step_count, "step")}</span>}
        <Chevron isOpen={control.isOpen} />
      </span>
      <span className="evidence">
        <span className="speaker">{FIELDS.call_prompt}</span>
        <span className="mono clip">{content.task}</span>
      </span>
      <span className="evidence">
        <span className="speaker">{FIELDS.call_reply}</span>
        <span className="mono clip">{content.reply}</span>
      </span>
    </Cell>
  );
}

/** A side with no foot has no step, and then there is nothing to mark in the other. */
export function WordRows({
  fields,
  footA,
  footB,
}: {
  fields: FieldDiff[];
  footA: ReactNode;
  footB: ReactNode;
}): ReactNode {
  const half = (side: Side, { field, words }: FieldDiff): ReactNode =>
    !(side === "a" ? footA : footB) ? (
      <div />
    ) : (
      <div className={`words ${side}`}>
        <div className="speaker">
          {FIELDS[field]}
          {words.clipped && " (only the beginning is compared)"}
        </div>
        {words[side].length === 0 ? (
          <p className="aside">Nothing</p>
        ) : (
          <div
            className={clsx(
              "text",
              field === "message" || field === "thinking" ? "prose" : "mono box",
              field === "stdout" || field === "stderr" ? "printed" : "code",
            )}
          >
            <Segments
              segments={
                footA && footB ? words[side] : words[side].map(({ text }) => ({ text, marked: false }))
              }
            />
          </div>
        )}
      </div>
    );
  return (
    <div className="word-rows">
      {fields.map((field, index) => (
        <Pairing key={index} relation={null} a={half("a", field)} b={half("b", field)} />
      ))}
      <Pairing
        relation={null}
        a={<div className="words">{footA}</div>}
        b={<div className="words">{footB}</div>}
      />
    </div>
  );
}
