import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { create } from "zustand";
import { type Board, commands, type JudgeProgress, type JudgeRequest } from "../../api/bindings";
import type { Job } from "../../api/call";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { jobKind } from "../../api/jobs";
import { readWith } from "../../api/queries";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { useSettled } from "../../kit/useSettled";
import { counted, joined, whole } from "../../viewer/format";
import { requestOf, USUAL_DOLLARS, useSettings } from "../judge/session";
import { Cost } from "../judge/Stage";
import { isChosen, ModelPicker, useModelChoice } from "../models/ModelPicker";

const noteJob = jobKind<{ progress: JudgeProgress | null }, JudgeProgress>("notes", (_, progress) => ({
  progress,
}));

/** How the last job ended. It outlives the dialog, as the job does. */
const useOutcome = create<{ words?: string; error?: unknown }>(() => ({}));

async function start(work: (job: Job<JudgeProgress>) => Promise<string>): Promise<void> {
  useOutcome.setState({}, true);
  await noteJob.run({ progress: null }, work).then(
    (words) => useOutcome.setState({ words }, true),
    (error: unknown) => useOutcome.setState({ error }, true),
  );
}

const draft = (request: JudgeRequest): Promise<void> =>
  start(async (job) => {
    const { verified, unverified, failed, done, stopped, runs } = await commands.draftNotes(request, job);
    const tally = joined(
      `${counted(verified, "note")} on ${counted(done - failed, "run")} read`,
      unverified > 0 && `${whole(unverified)} discarded for want of a true quote`,
      failed > 0 && `${whole(failed)} failed`,
    );
    return `${tally}. ${stopped ?? runs.find(({ error }) => error)?.error ?? ""}`;
  });

const propose = (request: JudgeRequest): Promise<void> =>
  start(async (job) => {
    const { groups, notes_sent, notes_left_out } = await commands.proposeGroups(request, job);
    const rest = notes_left_out > 0 ? ` ${whole(notes_left_out)} more did not fit in one call.` : "";
    return `${counted(groups, "group")} among ${counted(notes_sent, "note")}.${rest}`;
  });

interface Props {
  board: Board;
  query: string;
  author: string | null;
  onClose: () => void;
}

export function ModelDialog({ board, query, author, onClose }: Props): ReactNode {
  const [model, setModel] = useModelChoice();
  const [runs, setRuns] = useState(query || "score:<1");
  const [dollars, setDollars] = useState("");
  const running = noteJob.useJob();
  const outcome = useOutcome();
  const request = useMemo(
    () => ({ ...requestOf(runs, model, { ...useSettings.getInitialState(), dollars }), retry: true }),
    [runs, model, dollars],
  );
  const settled = useSettled(request);
  const keyless = { ...settled, model: { ...settled.model, api_key: null } };
  const plan = useQuery({
    ...readWith(["notePlan"], [keyless], () => commands.notePlan(settled)),
    enabled: isChosen(settled.model) && !running,
    placeholderData: keepPreviousData,
  });
  const canStart =
    isChosen(model) && !running && settled === request && !plan.isPlaceholderData && !plan.error;
  const loose = board.notes.filter(({ codes }) => codes.length === 0).length;
  const writers = new Set(board.notes.flatMap((note) => (note.is_by_model ? note.author : [])));
  const withdraw = (work: Promise<unknown>): void => void work.then(sync, report);
  return (
    <Dialog title="Let a model help with notes" width={600} onClose={onClose}>
      <div className="dialog-body stack fields note-model">
        <p className="muted">
          What it writes stands under its name, and changes no count. A note is kept only if its quote is in
          the run. Nothing is sent until you start.
        </p>
        <ModelPicker value={model} onChange={setModel} takesFocus />
        <div className="row">
          <label className="grow">
            Runs to read
            <input
              className="input"
              name="query"
              spellCheck={false}
              placeholder="All runs"
              value={runs}
              onChange={({ target }) => setRuns(target.value)}
            />
          </label>
          <label>
            <span>
              Budget <small>$</small>
            </span>
            <input
              className="input"
              type="number"
              name="dollars"
              min={0}
              step="any"
              placeholder={String(USUAL_DOLLARS)}
              value={dollars}
              onChange={({ target }) => setDollars(target.value)}
            />
          </label>
        </div>
        {plan.error ? (
          <Problem error={plan.error} />
        ) : (
          plan.data && !running && plan.data.batch.runs > 0 && <Cost work={plan.data.batch} />
        )}
        {running && <progress max={running.progress?.total} value={running.progress?.done} />}
        {outcome.error !== undefined && <Problem error={outcome.error} />}
        {outcome.words && <p role="status">{outcome.words}</p>}
        <div className="row withdrawals">
          {[...writers].map((name) => (
            <button
              key={name}
              className="link small"
              onClick={() => withdraw(commands.removeModelNotes(name))}
            >
              Remove all notes by {name}
            </button>
          ))}
          {board.groups.some((group) => group.model) && (
            <button className="link small" onClick={() => withdraw(commands.dismissProposedGroups())}>
              Dismiss the proposed groups
            </button>
          )}
        </div>
      </div>
      <div className="dialog-foot">
        {running && (
          <button className="button" disabled={running.isCancelling} onClick={noteJob.cancel}>
            {running.isCancelling ? "Stopping…" : "Stop"}
          </button>
        )}
        <button
          className="button"
          title="Sends the words of the notes that feed no code yet, in one call"
          disabled={!canStart || loose < 2}
          onClick={() => propose({ ...request, query, author })}
        >
          Propose groups for {counted(loose, "note")}
        </button>
        <button
          className="button primary"
          disabled={!canStart || !plan.data?.batch.runs}
          onClick={() => draft(request)}
        >
          Write a note for {plan.data ? counted(plan.data.batch.runs, "run") : "each run"}
        </button>
      </div>
    </Dialog>
  );
}
