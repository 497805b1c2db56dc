import { Scissors } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { CellView, ConfidenceBasis, StepView, VariableView, Voice } from "../api/bindings";
import { percent } from "./amounts";
import { Calls } from "./calls/Calls";
import { Fold } from "./Fold";
import { counted } from "./format";
import { Output } from "./Output";
import { placeKey } from "./paths";
import { StopNote } from "./StopNote";
import { Passage } from "./text/Passage";
import { useFocusIn } from "./text/reading";
import { Turn } from "./Turn";

interface Props {
  step: StepView;
  showThinking: boolean;
  /** The sub-call to single out, if it is one of this step's. */
  currentCall: string | null;
  onOpen: (path: string) => void;
  /** Shows the step's prompt, where that can be done. */
  onPrompt?: ((path: string) => void) | undefined;
}

const CONFIDENCE_BASES: Record<ConfidenceBasis, string> = {
  self_reported: "by the model’s own report",
  voted: "by a vote among samples",
};

const SPEAKERS: Record<Voice, string> = {
  model: "Model",
  replayed: "Replayed",
  edited: "Edited",
  fathom: "Fathom",
};

export const Step = memo(function Step({
  step,
  showThinking,
  currentCall,
  onOpen,
  onPrompt,
}: Props): ReactNode {
  const thinkingFocus = useFocusIn((place) => place.step === step.path && place.field === "thinking");
  const ranCode = step.cells.length > 0;
  const speaker = SPEAKERS[step.voice];
  return (
    <>
      {step.note && (
        <Turn by="Note">
          <p className="callout wrap">{step.note}</p>
        </Turn>
      )}
      {step.prompt_loss && (
        <Turn by="Prompt">
          <p className="callout small">
            <Scissors />
            <span>
              {step.prompt_loss}{" "}
              {onPrompt && (
                <button className="link" onClick={() => onPrompt(step.path)}>
                  See what changed
                </button>
              )}
            </span>
          </p>
        </Turn>
      )}
      {step.thinking && (
        <Turn by="Thinking">
          <Fold
            key={String(showThinking)}
            title={counted(step.thinking.chars, "character")}
            startsOpen={showThinking}
            reveal={thinkingFocus}
          >
            <div className="thinking">
              <Passage slice={step.thinking} syntax="prose" lines={30} />
            </div>
          </Fold>
        </Turn>
      )}
      {step.is_missing && (
        <Turn by="Model">
          <p className="aside">The log holds this step’s sub-calls, but not the step itself</p>
        </Turn>
      )}
      {step.cells.map((cell, index) => (
        <Cell key={index} cell={cell} voice={step.voice} currentCall={currentCall} onOpen={onOpen} />
      ))}
      {step.closing_prose && (
        <Turn by={speaker}>
          {ranCode && step.voice !== "fathom" && (
            <p className="aside">Written in the same turn, before the model saw any output</p>
          )}
          <Passage slice={step.closing_prose} syntax="prose" lines={24} />
        </Turn>
      )}
      {!ranCode && !step.closing_prose && (
        <Turn by="Model">
          <p className="aside">{step.action.outcome === "ok" ? "No words logged" : "An empty message"}</p>
        </Turn>
      )}
      {step.stop && (
        <Turn by="Stopped">
          <StopNote stop={step.stop} />
        </Turn>
      )}
      {step.feedback && (
        <Turn by="Was told">
          <div className="box printed">
            <Passage slice={step.feedback} lines={10} />
          </div>
        </Turn>
      )}
      {step.confidence && (
        <Turn by="Confidence">
          <p className="row confidence">
            <span className="gauge" aria-hidden>
              <span style={{ width: `${step.confidence.value * 100}%` }} />
            </span>
            <b>{percent(step.confidence.value, 0)}</b>
            <span className="aside">{CONFIDENCE_BASES[step.confidence.basis]}</span>
          </p>
        </Turn>
      )}
      {step.answer !== null && (
        <Turn by="Answer">
          <div className="box answer mono text">
            {step.answer || <span className="aside">An empty answer</span>}
          </div>
        </Turn>
      )}
    </>
  );
});

function Cell({
  cell,
  voice,
  currentCall,
  onOpen,
}: { cell: CellView; voice: Voice } & Pick<Props, "currentCall" | "onOpen">): ReactNode {
  const isOwnWork = voice === "fathom";
  const output = cell.tool === null && !isOwnWork ? "Printed" : "Result";
  return (
    <>
      {cell.prose && (
        <Turn by={SPEAKERS[voice]}>
          <Passage slice={cell.prose} syntax="prose" lines={24} />
        </Turn>
      )}
      {cell.code && (
        <Turn by={cell.tool === null ? "Code" : "Tool call"}>
          <div className="box code">
            <Passage slice={cell.code} syntax="python" lines={30} />
          </div>
        </Turn>
      )}
      {cell.calls.length > 0 && <Calls cell={cell} current={currentCall} onOpen={onOpen} />}
      {cell.stdout && (
        <Turn by={output}>
          <Output slice={cell.stdout} cut={cell.stdout_cut} lines={7} />
        </Turn>
      )}
      {cell.stderr && (
        <Turn by={cell.has_failed ? "Error" : "Stderr"}>
          <Output slice={cell.stderr} cut={cell.stderr_cut} lines={10} hasFailed={cell.has_failed} />
        </Turn>
      )}
      {!cell.stdout && !cell.stderr && !isOwnWork && (
        <Turn by={output}>
          <p className="aside">{cell.output_is_missing ? "Not logged" : "Nothing"}</p>
        </Turn>
      )}
      {cell.variables.length > 0 && (
        <Turn by="Variables">
          <Variables variables={cell.variables} />
        </Turn>
      )}
    </>
  );
}

function Variables({ variables }: { variables: VariableView[] }): ReactNode {
  const focus = useFocusIn((place) =>
    variables.some(({ value }) => value && placeKey(value.place) === placeKey(place)),
  );
  return (
    <Fold
      title={<span className="mono clip">{variables.map(({ name }) => name).join(", ")}</span>}
      reveal={focus}
    >
      <dl className="variables">
        {variables.map(({ name, is_new, value }) => (
          <div key={name}>
            <dt className="wrap">
              <code>{name}</code> <span className="small muted">{is_new ? "new" : "changed"}</span>
            </dt>
            <dd>{value ? <Passage slice={value} lines={4} /> : <span className="aside">Empty</span>}</dd>
          </div>
        ))}
      </dl>
    </Fold>
  );
}
