/** The one question that the window may be waiting on, and the draft of the next. */

import { useNavigate } from "react-router";
import { toast } from "sonner";
import { create } from "zustand";
import { type AskMode, type AskRequest, commands, type RerunEvent, type Spent } from "../../api/bindings";
import { report } from "../../api/errors";
import { jobKind } from "../../api/jobs";
import { cache, read, refetchRun } from "../../api/queries";
import { answerRoute, askRoute, PENDING_ROUTE } from "./routes";

interface Pending {
  question: string;
  /** The id under which its steps so far can be read. */
  liveId: string | null;
  activity: string;
  writing: string;
  spent: Spent | null;
  warnings: string[];
}

/** Numbers are as typed, and empty for the usual one. */
export interface Draft {
  question: string;
  mode: AskMode;
  window: string;
  steps: string;
  calls: string;
  dollars: string;
}

interface Asking {
  draft: Draft;
  /** Why the last question could not be asked. */
  refusal: unknown;
}

export const useAsking = create<Asking>(() => ({
  draft: { question: "", mode: "auto", window: "", steps: "", calls: "", dollars: "" },
  refusal: null,
}));

export const editDraft = (change: Partial<Draft>): void =>
  useAsking.setState(({ draft }) => ({ draft: { ...draft, ...change }, refusal: null }));

export const askJob = jobKind<Pending, RerunEvent>("ask", ({ liveId, warnings }, event) => {
  switch (event.kind) {
    case "started":
      return { liveId: event.live_id };
    case "activity":
      return { activity: event.text };
    case "writing":
      return { writing: event.text };
    case "status":
      return { spent: event.status.spent };
    case "warning":
      return { warnings: [...warnings, event.text] };
    case "step_logged":
      if (liveId) void refetchRun(liveId);
      return { writing: "" };
  }
});

const STARTING = { liveId: null, activity: "Starting", writing: "", spent: null, warnings: [] };

/** Asks, shows the work, and opens the answer unless the user has gone elsewhere. */
export function useAsk(): (request: AskRequest) => Promise<void> {
  const navigate = useNavigate();
  const isWatching = (): boolean => location.hash === `#${PENDING_ROUTE}`;
  return (request) =>
    askJob.run({ ...STARTING, question: request.question }, async (job) => {
      useAsking.setState({ refusal: null });
      await navigate(PENDING_ROUTE);
      try {
        const found = await commands.ask(request, job);
        cache.setQueryData(read("investigation", found.run).queryKey, found);
        if (found.answer !== null && useAsking.getState().draft.question === request.question)
          editDraft({ question: "" });
        if (isWatching()) await navigate(answerRoute(found.run), { replace: true });
        else
          toast(found.answer === null ? "The investigation stopped" : "Your question has an answer", {
            duration: 20_000,
            action: { label: "Open", onClick: () => void navigate(answerRoute(found.run)) },
          });
      } catch (refusal) {
        useAsking.setState({ refusal });
        if (isWatching()) await navigate(askRoute(request.scope.query), { replace: true });
        else report(refusal);
      }
    });
}
