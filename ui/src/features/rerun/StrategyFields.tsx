import { type ReactNode, useState } from "react";
import type { ConfidenceBasis, RerunPlan, Strategy } from "../../api/bindings";
import { ALL_STRATEGIES, STRATEGIES, uses } from "./draft";
import { Tick } from "./Tick";
import { type Editing, TypedField } from "./TypedField";

const SEVERAL = "several";
const AS_LOGGED = "as logged";

export function StrategyFields({ plan, isQuery, isBisection, ...editing }: Editing & Props): ReactNode {
  const { draft, change } = editing;
  const [showsAll, showAll] = useState(false);
  const [only] = draft.strategies;
  const toggle = (strategy: Strategy): void => {
    const strategies = ALL_STRATEGIES.filter((it) => draft.strategies.includes(it) !== (it === strategy));
    if (strategies.length > 0) change({ strategies });
  };
  const choose = (value: string): void => {
    showAll(value === SEVERAL);
    change({ strategies: ALL_STRATEGIES.filter((strategy) => value === SEVERAL || strategy === value) });
  };
  const usual = (value: number): string | number => (isQuery ? AS_LOGGED : value);
  return (
    <div className="lab-grid">
      <label className="double">
        Strategy
        <select
          className="input"
          name="strategy"
          disabled={draft.isDemo || !!draft.fork || isBisection}
          value={showsAll ? SEVERAL : (only ?? "")}
          onChange={({ target }) => choose(target.value)}
        >
          {isQuery && <option value="">As each run had</option>}
          {ALL_STRATEGIES.map((strategy) => (
            <option key={strategy} value={strategy}>
              {STRATEGIES[strategy].name}
            </option>
          ))}
          <option value={SEVERAL}>Several…</option>
        </select>
      </label>
      <TypedField
        {...editing}
        name="repeats"
        label={isBisection ? "Forks" : "Repeats"}
        note={draft.hasControl ? "a side" : undefined}
      />
      {showsAll ? (
        <div className="full strategy-choices" role="group" aria-label="Strategies">
          {ALL_STRATEGIES.map((strategy) => (
            <label key={strategy} className="choice" title={STRATEGIES[strategy].does}>
              <input
                type="checkbox"
                checked={draft.strategies.includes(strategy)}
                onChange={() => toggle(strategy)}
              />
              {STRATEGIES[strategy].name}
            </label>
          ))}
        </div>
      ) : (
        only && <p className="full small muted strategy-does">{STRATEGIES[only].does}.</p>
      )}
      {uses(draft, "rlm") && !draft.noHelpers && (
        <div className="double">
          <TypedField
            {...editing}
            name="depth"
            label="Depth"
            note={draft.fork || isBisection ? undefined : "or several: 0, 1, 2"}
            usual={usual(plan.depth)}
            takesFocus={draft.isDemo && !draft.fork}
          />
        </div>
      )}
      {uses(draft, "rlm", "refine") && (
        <TypedField
          {...editing}
          name="steps"
          label="Step limit"
          usual={usual(uses(draft, "rlm") ? plan.max_steps : plan.rounds)}
        />
      )}
      {uses(draft, "rlm") && draft.strategies.length <= 1 && !draft.isDemo && !isBisection && (
        <Tick
          name="no_helpers"
          checked={draft.noHelpers}
          onChange={(noHelpers) => change({ noHelpers, helper: null })}
        >
          No helpers <small className="muted">a REPL that cannot call a model</small>
        </Tick>
      )}
      {uses(draft, "refine") && (
        <label className="double">
          Confidence
          <select
            className="input"
            name="confidence"
            value={draft.confidenceBy ?? plan.confidence_by}
            onChange={({ target }) => change({ confidenceBy: target.value as ConfidenceBasis })}
          >
            <option value="self_reported">The model’s own word</option>
            <option value="voted">Measured by a vote</option>
          </select>
        </label>
      )}
      {(uses(draft, "vote", "branch") || (uses(draft, "refine") && draft.confidenceBy === "voted")) && (
        <TypedField {...editing} name="votes" label="Votes" usual={plan.votes} />
      )}
      {uses(draft, "rag") && (
        <TypedField {...editing} name="passages" label="Passages" usual={plan.passages} />
      )}
      {uses(draft, "chunking", "rag") && (
        <TypedField
          {...editing}
          name="chunk_chars"
          label="Chunk"
          note="characters"
          usual={plan.chunk_chars ?? "automatic"}
        />
      )}
    </div>
  );
}

interface Props {
  plan: RerunPlan;
  isQuery: boolean;
  isBisection: boolean;
}
