/** Small marks that mean the same on every screen. */

import clsx from "clsx";
import {
  Check,
  CircleSlash,
  Contrast,
  Crosshair,
  Flag,
  Hourglass,
  Pin as PinIcon,
  Tag,
  TriangleAlert,
  Unplug,
  X,
} from "lucide-react";
import { createContext, type ReactNode, useContext } from "react";
import type { CauseBasis, Code, Outcome, RunSummary } from "../api/bindings";
import { partialScore } from "./format";

interface ScoreProps {
  score: number | null;
  /** Fathom made it, so it has a dashed edge. */
  isOurs?: boolean;
  title?: string;
  children?: ReactNode;
}

export function ScoreTag({ score, isOurs = false, title, children }: ScoreProps): ReactNode {
  if (score === null) return <span className="tag">Not scored</span>;
  const [tone, Icon, text] =
    score >= 1
      ? ["right", Check, "Right"]
      : score <= 0
        ? ["wrong", X, "Wrong"]
        : ["caution", Contrast, partialScore(score)];
  const partly = score > 0 && score < 1 ? `Partly right: scored ${score}` : undefined;
  return (
    <span className={clsx("tag", tone, isOurs && "suggested")} title={title ?? partly}>
      <Icon />
      {text}
      {children}
    </span>
  );
}

/** A score that is not the logged one says so. In a narrow column, only its edge and its hint do. */
export function Verdict({
  run: { score, score_basis, scorer, score_field, logged_score },
  isNarrow = false,
}: {
  run: RunSummary;
  isNarrow?: boolean;
}): ReactNode {
  const logged = logged_score === null ? "No score was logged." : `The logged score is ${logged_score}.`;
  if (score_basis === "verdict")
    return (
      <ScoreTag score={score} title={`A reviewer marked the score as wrong. ${logged}`}>
        {isNarrow ? "*" : " (verdict)"}
      </ScoreTag>
    );
  if (score_field)
    return <ScoreTag score={score} title={`You chose the field ${score_field} as the score`} />;
  if (score_basis !== "fathom") return <ScoreTag score={score} />;
  return (
    <ScoreTag score={score} isOurs title={`${logged} Fathom's ${scorer ?? "own"} scorer gives ${score}.`}>
      {!isNarrow && " (ours)"}
    </ScoreTag>
  );
}

export const depthColour = (run: RunSummary): string => `var(--depth-${Math.min(run.depth ?? 0, 4)})`;

const PALETTE_SIZE = 10;

/** As in the figures, every second time round the palette leans towards the ink. */
export function conditionColour(colour: number): string {
  const hue = `var(--depth-${colour % PALETTE_SIZE})`;
  const leans = Math.floor(colour / PALETTE_SIZE) % 2 === 1;
  return leans ? `color-mix(in srgb, ${hue} 45%, var(--ink))` : hue;
}

export function DepthDot({ run }: { run: RunSummary }): ReactNode {
  return <span className="depth-dot" style={{ background: depthColour(run) }} />;
}

export function RunTags({ run }: { run: RunSummary }): ReactNode {
  return (
    <>
      {run.parent && <span className="tag">Re-run</span>}
      {run.replaced && (
        <span className="tag caution" title="It is of an earlier version of its file, and no longer counts">
          {run.replaced_by ? "Replaced" : "Dropped"}
        </span>
      )}
      {run.corrected && (
        <span className="tag" title="You corrected its settings, its pair or its join">
          Corrected
        </span>
      )}
      {run.is_demo && !run.scripted && (
        <span className="tag" title="Part of the demo, so it says nothing about any real model">
          Demo
        </span>
      )}
      {run.scripted && (
        <span className="tag" title="The replies came from a script, not a model">
          Scripted
        </span>
      )}
    </>
  );
}

const CODE_COLOURS = 10;

export const codeColour = (code: Pick<Code, "colour">): string => `var(--code-${code.colour % CODE_COLOURS})`;

/** The codebook, for colours and titles. The page that hosts the viewer supplies it. */
export const CodesContext = createContext<Code[]>([]);

interface CodeProps {
  /** Its name. */
  code: string;
  /** Shows "Format collapse" in place of `format-collapse`. */
  hasTitle?: boolean;
  /** How many other codes it stands for. */
  more?: number;
}

function useCodeTag({ code: name, hasTitle, more }: CodeProps): { code?: Code; text: ReactNode } {
  const code = useContext(CodesContext).find((code) => code.name === name);
  const text = (
    <>
      <span className="clip">{(hasTitle && code?.title) || name}</span>
      {!!more && `+${more}`}
    </>
  );
  return { code, text };
}

export function LabelTag(props: CodeProps): ReactNode {
  const { code, text } = useCodeTag(props);
  return (
    <span className="tag label" style={{ color: code && codeColour(code) }}>
      <Tag />
      {text}
    </span>
  );
}

/** One tag for each code, however many labels have it. */
export function LabelTags({ labels }: { labels: { code: string }[] }): ReactNode {
  return [...new Set(labels.map(({ code }) => code))].map((code) => <LabelTag key={code} code={code} />);
}

/** Dashed and without the code's colour, as it is only a suggestion. */
export function FlagTag({ hint, ...props }: CodeProps & { hint?: string }): ReactNode {
  return (
    <span className="tag suggested flag" title={hint}>
      <Flag />
      {useCodeTag(props).text}
    </span>
  );
}

const SUGGESTERS = {
  field: "a field of your files",
  rule: "a rule",
  judge: "a judge",
  query: "a saved query",
};

export const suggestedBy = (basis: keyof typeof SUGGESTERS): string => `Suggested by ${SUGGESTERS[basis]}`;

/** A wrong run's likeliest cause. It is dashed until someone confirms it, and then has its code's colour. */
export function CauseTag({
  basis,
  title,
  hint,
  ...props
}: CodeProps & { basis: CauseBasis; title?: string; hint?: string }): ReactNode {
  const { code, text } = useCodeTag(props);
  const isConfirmed = basis === "label";
  return (
    <span
      className={clsx("tag cause", !isConfirmed && "suggested")}
      style={{ color: isConfirmed && code ? codeColour(code) : undefined }}
      title={hint}
    >
      <Crosshair />
      {title ? <span className="clip">{title}</span> : text}
    </span>
  );
}

/** The step that an author holds to have decided a run. */
export interface Pin {
  step: string;
  author: string;
}

export function DecisiveTag({ pins }: { pins: Pin[] }): ReactNode {
  if (pins.length === 0) return null;
  return (
    <span className="tag decisive" title={`Pinned by ${pins.map(({ author }) => author).join(", ")}`}>
      <PinIcon />
      Decisive
    </span>
  );
}

const OUTCOMES = {
  empty: { Icon: CircleSlash, meaning: "Nothing came of it" },
  error: { Icon: TriangleAlert, meaning: "Error" },
  starved: { Icon: Unplug, meaning: "A helper seems not to have been sent its data" },
  forced: { Icon: Hourglass, meaning: "Forced at the step limit" },
};

export function OutcomeIcon({ outcome }: { outcome: Outcome }): ReactNode {
  if (outcome === "ok") return null;
  const { Icon, meaning } = OUTCOMES[outcome];
  return (
    <span className={`outcome ${outcome}`} role="img" aria-label={meaning} title={meaning}>
      <Icon />
    </span>
  );
}
