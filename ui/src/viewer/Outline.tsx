import clsx from "clsx";
import { CornerDownRight, Flag, Pin, Tag, Target } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import type { OutlineRow, StepChance } from "../api/bindings";
import { Chance } from "./Chance";
import { duration } from "./format";
import { END, lastNumber, TASK } from "./paths";
import { OutcomeIcon } from "./tags";

interface Props {
  rows: OutlineRow[];
  current: string;
  labelled: Set<string>;
  flagged: Set<string>;
  decisive: Set<string>;
  /** The step at which the expected answer first appeared. */
  sighting: string | null;
  endName: string;
  /** How often forks from each step ended right. */
  chances?: StepChance[] | undefined;
  /** It stands above the steps. */
  children?: ReactNode;
  onOpen: (section: string) => void;
}

export function Outline({
  rows,
  current,
  labelled,
  flagged,
  decisive,
  sighting,
  endName,
  chances,
  children,
  onOpen,
}: Props): ReactNode {
  const list = useRef<VirtuosoHandle>(null);
  const sections = [TASK, ...rows.map(({ path }) => path), END];
  const index = sections.indexOf(current);
  useEffect(() => void list.current?.scrollIntoView({ index }), [index]);

  const item = (position: number, section: string): ReactNode => {
    const row = rows[position - 1];
    const chance = chances?.find(({ step }) => step === section);
    const indent = row ? section.split(".").length - 1 : 0;
    return (
      <button
        className={clsx(
          "outline-row",
          row?.action.kind === "talk" && "muted",
          row?.is_step === false && "nested-run",
          chance && "has-chance",
        )}
        style={{ paddingInlineStart: 6 + Math.min(indent, 8) * 11 }}
        aria-current={section === current}
        tabIndex={section === current ? 0 : -1}
        title={row && `${section}  ${row.action.caption}`}
        onClick={() => onOpen(section)}
      >
        <span className="step-number">
          {row && (row.is_step ? lastNumber(section) : <CornerDownRight />)}
        </span>
        <span className="caption-and-tags">
          <span className="caption">{row?.action.caption ?? (section === TASK ? "The task" : endName)}</span>
          {row?.tags.map(({ text, sentence, is_estimate }) => (
            <span key={text} className={clsx("tag caution", is_estimate && "suggested")} title={sentence}>
              {text}
            </span>
          ))}
        </span>
        {decisive.has(section) && (
          <span className="outcome decisive" title="Pinned as decisive">
            <Pin />
          </span>
        )}
        {flagged.has(section) && (
          <span className="outcome flagged" title="Flagged by a rule">
            <Flag />
          </span>
        )}
        {labelled.has(section) && (
          <span className="outcome labelled" title="Labelled">
            <Tag />
          </span>
        )}
        {section === sighting && (
          <span className="outcome sighting" title="The expected answer first appears here">
            <Target />
          </span>
        )}
        {row && row.action.kind !== "talk" && <OutcomeIcon outcome={row.action.outcome} />}
        {row && row.seconds !== null && <span className="number small muted">{duration(row.seconds)}</span>}
        {chance && <Chance runs={chance} />}
      </button>
    );
  };
  return (
    <nav className="outline" aria-label="Outline">
      {children}
      <Virtuoso ref={list} data={sections} itemContent={item} tabIndex={-1} increaseViewportBy={200} />
    </nav>
  );
}
