/** Deciding on flags, and marking runs. Each reads the run's state in its turn, as earlier keys may change it. */

import { commands, type FlagView, type Remark, type RunReview } from "../../api/bindings";
import { cache, read } from "../../api/queries";
import { pathName } from "../../viewer/paths";
import { confirm, inTurn, say } from "./edits";
import { confirmLabel, ownLabels } from "./labelling";
import { currentFlag, ownRemark } from "./review";

function withReview(run: string, act: (review: RunReview) => Promise<unknown>): void {
  void inTurn(async () => act(await cache.fetchQuery(read("reviewOf", run))));
}

async function mark(run: string, remark: Remark, stands: boolean, summary: string): Promise<void> {
  await commands.mark(run, remark, stands);
  await confirm({ run, summary, undo: () => commands.mark(run, remark, !stands) });
}

export type Decision = "accept" | "reject";

async function decide({ run, code }: FlagView, decision: Decision): Promise<void> {
  if (decision === "accept") {
    return confirmLabel(await commands.acceptFlag(run, code), `Accepted the flag ${code}`);
  }
  await commands.rejectFlag(run, code);
  const undo = (): Promise<unknown> => commands.mark(run, { kind: "flag_rejected", code }, false);
  return confirm({ run, summary: `Rejected the flag ${code}`, undo });
}

/** Decides on the flag with the code `chosen` if it is still open, or else on the likeliest that is. */
export function decideCurrent(run: string, chosen: string | null, decision: Decision): void {
  withReview(run, async ({ flags }) => {
    const flag = currentFlag(flags, chosen);
    return flag ? decide(flag, decision) : say("This run has no open flag");
  });
}

export function decideFlag({ run, code }: Pick<FlagView, "run" | "code">, decision: Decision): void {
  withReview(run, async ({ flags }) => {
    const flag = flags.find((flag) => flag.code === code && flag.state === "open");
    return flag && decide(flag, decision);
  });
}

export function reopenFlag({ run, code }: FlagView): void {
  void inTurn(() => mark(run, { kind: "flag_rejected", code }, false, `Reopened the flag ${code}`));
}

export function markReviewed(run: string): void {
  withReview(run, async (review) => {
    const isAgain = review.recheck.length > 0;
    if (ownRemark(review, "reviewed") && !isAgain) return;
    const first = (await ownLabels(run)).length > 0 ? "Reviewed" : "Reviewed, nothing found";
    const summary = isAgain ? "Reviewed again, for the later codes" : first;
    await mark(run, { kind: "reviewed" }, true, summary);
  });
}

export function unmarkReviewed(run: string): void {
  void inTurn(() => mark(run, { kind: "reviewed" }, false, "Took back “nothing found”"));
}

export function unmarkAbsent(run: string, no: Extract<Remark, { kind: "absent" }>): void {
  void inTurn(() => mark(run, no, false, `Took back the no to ${no.code}`));
}

export function toggleWrongScore(run: string): void {
  withReview(run, (review) => {
    const stands = !ownRemark(review, "score_is_wrong");
    const summary = stands ? "Marked the score as wrong" : "Took the mark off the score";
    return mark(run, { kind: "score_is_wrong", is_right: null }, stands, summary);
  });
}

/** A run has one decisive step for each author, so pinning another moves the pin. */
export function toggleDecisive(run: string, step: string | null): void {
  if (step === null) return say("Move to a step with J or K, then pin it.");
  withReview(run, async (review) => {
    const before = ownRemark(review, "decisive_step");
    const remark: Remark = { kind: "decisive_step", step };
    const stands = before?.step !== step;
    await commands.mark(run, remark, stands);
    await confirm({
      run,
      summary: `${stands ? "Pinned" : "Unpinned"} ${pathName(step)} as decisive`,
      undo: () => commands.mark(run, before ?? remark, !!before),
    });
  });
}
