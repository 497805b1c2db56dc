import type { ReactNode } from "react";
import type { DiffView, RunSummary, Setting, Span } from "../api/bindings";
import { CauseLine } from "./CauseLine";
import { Pairing, type Side } from "./DiffRow";
import { BASES, counted, duration, joined, reach, showsCalls, settingName, totalTokens } from "./format";
import { depthColour, DepthDot, LabelTags, RunTags, Verdict } from "./tags";
import { Segments } from "./text/Segments";

interface Props {
  view: DiffView;
  chosen: Side | null;
  onChoose: (side: Side) => void;
  link: (run: RunSummary) => ReactNode;
  onOpenCause?: (run: RunSummary, at: string | Span) => void;
  /** What can be done with a run's suggested cause. */
  causeActions?: (run: RunSummary) => ReactNode;
}

export function DiffHeads({ view, chosen, onChoose, link, onOpenCause, causeActions }: Props): ReactNode {
  const { answers, rows } = view.diff;
  const head = (side: Side): ReactNode => {
    const run = view[side];
    const facts = joined(
      run.model,
      run.step_count === 0 ? "no log" : counted(run.step_count, "step"),
      showsCalls(run) && counted(run.sub_call_count, "sub-call"),
      reach(run),
      run.seconds !== null && duration(run.seconds),
      run.token_basis !== "unknown" && `${totalTokens(run)} tokens`,
    );
    return (
      <div
        className="diff-cell run-head"
        style={{ "--depth": depthColour(run) }}
        data-side={side}
        aria-current={chosen === side}
        tabIndex={0}
        onFocus={() => onChoose(side)}
      >
        <div className="row cell-title">
          <h2 className="wrap">{view.diff[`name_${side}`]}</h2>
          <Verdict run={run} />
          <RunTags run={run} />
          <LabelTags labels={view[`labels_${side}`].filter(({ step }) => step === null)} />
          <span className="push">{link(run)}</span>
        </div>
        <div className="small muted">{facts}</div>
        <CauseLine
          run={run}
          cause={view[`cause_${side}`]}
          wraps
          onOpen={onOpenCause && ((at) => onOpenCause(run, at))}
        >
          {causeActions?.(run)}
        </CauseLine>
        <div className={`evidence ${side} ${rows.length === 0 ? "whole" : ""}`}>
          <span className="speaker">Answer{answers.clipped && ", in part"}</span>
          <span className="mono text">
            {run.answer ? (
              <Segments segments={answers[side]} />
            ) : (
              <span className="aside">{run.answer === null ? "None" : "Empty"}</span>
            )}
          </span>
        </div>
      </div>
    );
  };
  return <Pairing relation={null} a={head("a")} b={head("b")} />;
}

/** Each run's head already shows these. */
const TOLD_BY_TAGS = ["rerun", "scored_by"];
/** Only a re-run has these, so nothing is unknown of a run that lacks them. */
const OF_RERUNS: Record<string, string> = {
  not_kept: "Not kept:",
  fork: "Forked at",
  substitute_for: "Stands in for",
};

export function DiffSettings({ view: { a, b, diff } }: { view: DiffView }): ReactNode {
  const value = (setting: Setting | null): ReactNode =>
    setting ? <b title={BASES[setting.basis]}>{setting.value}</b> : <i>not logged</i>;
  const shared = (texts: (string | null)[]): string => [...new Set(texts.filter(Boolean))].join("  |  ");
  const settings = diff.settings.filter(({ name }) => !TOLD_BY_TAGS.includes(name));
  const [question, expected] = [shared([a.question, b.question]), shared([a.expected, b.expected])];
  return (
    <dl className="diff-facts">
      {question && (
        <>
          <dt>Question</dt>
          <dd className="clip" title={question}>
            {question}
          </dd>
        </>
      )}
      {expected && (
        <>
          <dt>Expected</dt>
          <dd className="clip mono" title={expected}>
            {expected}
          </dd>
        </>
      )}
      <dt>Differs in</dt>
      <dd className="differences">
        {settings.length === 0 && <span>No logged setting</span>}
        {settings.map(({ name, a, b }) => (
          <span key={name} className="wrap">
            {name in OF_RERUNS && !(a && b) ? (
              <>
                {OF_RERUNS[name]} <b>{shared([a?.value ?? null, b?.value ?? null])}</b>
              </>
            ) : (
              <>
                {settingName(name)} {value(a)} → {value(b)}
              </>
            )}
          </span>
        ))}
      </dd>
    </dl>
  );
}

export function DiffNames({ view }: { view: DiffView }): ReactNode {
  const name = (side: Side): ReactNode => (
    <div className="row">
      <DepthDot run={view[side]} />
      <h3 className="clip">{view.diff[`name_${side}`]}</h3>
      <Verdict run={view[side]} />
    </div>
  );
  return (
    <div className="diff-names" aria-hidden>
      <Pairing relation={null} a={name("a")} b={name("b")} />
    </div>
  );
}
