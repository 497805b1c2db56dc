import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { TablePreview } from "../../api/bindings";
import { counted } from "../../viewer/format";
import { ScoreTag } from "../../viewer/tags";

interface Props {
  preview: TablePreview;
  row: number;
  setRow: (row: number) => void;
}

/** Neighbours with one caption share a line. */
function stretches(captions: string[]): { caption: string; first: number; last: number }[] {
  const lines: ReturnType<typeof stretches> = [];
  for (const [at, caption] of captions.entries()) {
    const line = lines.at(-1);
    if (line?.caption === caption) line.last = at + 1;
    else lines.push({ caption, first: at + 1, last: at + 1 });
  }
  return lines;
}

/** One of a file's first runs, as its mapping reads it. */
export function RunPreview({
  preview: { rows, refusal, is_dataset: isDataset },
  row,
  setRow,
}: Props): ReactNode {
  const run = rows[row];
  if (refusal !== null || !run) return <p className="run-preview muted wrap">{refusal}</p>;
  const facts = Object.entries({
    Sample: run.id,
    Answer: run.answer,
    Expected: run.expected,
  }).filter(([, text]) => text !== null);
  return (
    <div className="stack run-preview">
      <div className="row">
        <span className="muted grow">The {isDataset ? "sample" : "run"} that results</span>
        {run.score !== null && <ScoreTag score={run.score} />}
        {rows.length > 1 && (
          <span className="row run-stepper">
            <button
              className="icon-button"
              aria-label="Previous"
              disabled={row === 0}
              onClick={() => setRow(row - 1)}
            >
              <ChevronLeft />
            </button>
            <button
              className="icon-button"
              aria-label="Next"
              disabled={row === rows.length - 1}
              onClick={() => setRow(row + 1)}
            >
              <ChevronRight />
            </button>
          </span>
        )}
      </div>
      {run.question !== null && <h3 className="wrap">{run.question}</h3>}
      <dl>
        {facts.map(([name, text]) => (
          <div key={name}>
            <dt className="muted">{name}</dt>
            <dd className="wrap">{text}</dd>
          </div>
        ))}
      </dl>
      {run.steps.length > 0 && (
        <ol>
          {stretches(run.steps).map(({ caption, first, last }) => (
            <li key={first}>
              <span className="muted">{first === last ? first : `${first}–${last}`}</span>
              <span className="clip" title={caption}>
                {caption}
              </span>
            </li>
          ))}
        </ol>
      )}
      {run.step_count > run.steps.length && (
        <p className="small muted">{counted(run.step_count, "step")} in all</p>
      )}
    </div>
  );
}
