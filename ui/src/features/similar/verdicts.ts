/** Yes, no and skip. Each can be undone, and keys wait until the next run is shown. */

import { create } from "zustand";
import { type Code, commands, type RunSummary } from "../../api/bindings";
import { cache, read } from "../../api/queries";
import { holdKeysFor } from "../../kit/typeahead";
import { sampleName } from "../../viewer/format";
import { confirm, inTurn } from "../label/edits";

const SHOWN = 4;
const NONE: string[] = [];

/** The skipped runs of each code. They outlast a visit to a run, and not the window. */
const useSkips = create<Record<string, string[] | undefined>>(() => ({}));

export const useSkipped = (code: string): string[] => useSkips((skips) => skips[code] ?? NONE);

export const candidatesQuery = (code: string, query: string, skipped: string[]) =>
  read("candidates", { code, query, skipped, without_flags: false }, SHOWN);

let isDeciding = false;

/** A second click must not judge the run that is on its way out. */
function decide(work: () => Promise<unknown>): void {
  if (isDeciding) return;
  isDeciding = true;
  holdKeysFor(inTurn(work).finally(() => (isDeciding = false)));
}

export function sayYes(code: Code, run: RunSummary): void {
  decide(async () => {
    const whole = { step: null, span: null, quote: null, note: null, author: null };
    const { id } = await commands.addLabel({ ...whole, run: run.id, code: code.name, origin: "suggestion" });
    const summary = `${sampleName(run)}: yes to “${code.title}”`;
    await confirm({ run: run.id, summary, added: id, undo: () => commands.removeLabel(id) });
  });
}

export function sayNo(code: Code, run: RunSummary): void {
  const mark = (stands: boolean): Promise<unknown> =>
    commands.mark(run.id, { kind: "absent", code: code.name, origin: "suggestion" }, stands);
  decide(async () => {
    await mark(true);
    const summary = `${sampleName(run)}: no to “${code.title}”`;
    await confirm({ run: run.id, summary, undo: () => mark(false) });
  });
}

async function changeSkips(code: string, query: string, change: (runs: string[]) => string[]): Promise<void> {
  const skipped = change(useSkips.getState()[code] ?? NONE);
  await cache.fetchQuery(candidatesQuery(code, query, skipped));
  useSkips.setState({ [code]: skipped });
}

export function skip(code: string, query: string, run: RunSummary): void {
  decide(async () => {
    await changeSkips(code, query, (runs) => [...runs, run.id]);
    const undo = (): Promise<void> => changeSkips(code, query, (runs) => runs.filter((id) => id !== run.id));
    await confirm({ run: run.id, summary: `${sampleName(run)}: skipped`, undo });
  });
}

export const unskipAll = (code: string, query: string): void =>
  decide(() => changeSkips(code, query, () => []));
