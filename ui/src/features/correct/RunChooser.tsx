import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Circle, CircleCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { RunSummary } from "../../api/bindings";
import { read } from "../../api/queries";
import { Problem } from "../../kit/Notice";
import { useSettled } from "../../kit/useSettled";
import { conditionName, fileName, joined, sampleName, whole } from "../../viewer/format";
import { DepthDot, Verdict } from "../../viewer/tags";

const FIRST = { offset: 0, limit: 30 };

interface Props {
  except: string | undefined;
  /** What choosing no run means; null if that is no choice. */
  none: string | null;
  /** Null if no run can be chosen. */
  firstQuery: string | null;
  onChoose: (run: string | null) => void;
}

export function RunChooser({ except, none, firstQuery, onChoose }: Props): ReactNode {
  const [text, setText] = useState(firstQuery ?? "");
  const [cursor, setCursor] = useState("");
  const [chosen, setChosen] = useState<RunSummary | null>();
  const { data, error } = useQuery({
    ...read("runs", useSettled(text.trim()), { key: "sample", descending: false }, FIRST),
    enabled: firstQuery !== null,
    placeholderData: keepPreviousData,
  });
  const found = (data?.runs ?? []).filter(({ id }) => id !== except);
  // What is about to be confirmed stays in sight, whatever is searched for next.
  const runs = chosen && !found.some(({ id }) => id === chosen.id) ? [chosen, ...found] : found;
  const item = (run: RunSummary | null, content: ReactNode): ReactNode => (
    <Command.Item
      key={run?.id}
      value={run?.id ?? "none"}
      onSelect={() => {
        setChosen(run);
        onChoose(run?.id ?? null);
      }}
    >
      {chosen !== undefined && chosen?.id === run?.id ? (
        <CircleCheck className="link" aria-label="Chosen" />
      ) : (
        <Circle className="faint" />
      )}
      {content}
    </Command.Item>
  );
  const isSearching = text.trim() !== (firstQuery ?? "").trim();
  const offersNone = none !== null && (!isSearching || chosen === null);
  // Results come after the keystroke, too late for cmdk to move to the first of them.
  const values = [...(offersNone ? ["none"] : []), ...runs.map(({ id }) => id)];
  return (
    <Command
      className="chooser run-chooser"
      label="Find a run"
      value={values.includes(cursor) ? cursor : (values[0] ?? "")}
      onValueChange={setCursor}
      tabIndex={firstQuery === null ? 0 : -1}
      shouldFilter={false}
      vimBindings={false}
    >
      {firstQuery !== null && (
        <Command.Input
          className="input"
          autoFocus
          data-autofocus
          placeholder="Search, or filter like sample:7 depth:1"
          value={text}
          onValueChange={setText}
        />
      )}
      <Command.List>
        {offersNone && item(null, none)}
        {runs.map((run) => item(run, <Candidate run={run} />))}
        {error && <Problem error={error} />}
        {data && found.length === 0 && (
          <p className="chooser-note">No other run matches. Leave out a word or a filter.</p>
        )}
        {data && data.total > FIRST.limit && (
          <p className="chooser-note">
            {whole(data.total - FIRST.limit)} more match. Add a word or a filter.
          </p>
        )}
      </Command.List>
    </Command>
  );
}

function Candidate({ run }: { run: RunSummary }): ReactNode {
  return (
    <div className="grow">
      <div className="row small">
        <h3 className="clip">{sampleName(run)}</h3>
        <DepthDot run={run} />
        <span className="clip grow muted">
          {joined(conditionName(run), run.dataset, run.model, fileName(run.source))}
        </span>
        <Verdict run={run} />
      </div>
      <div className="clip small muted">{joined(run.answer && `Answered ${run.answer}`, run.question)}</div>
    </div>
  );
}
