/** The one question that the window may be waiting on, and the draft of the next. */

import { Channel } from "@tauri-apps/api/core";
import { useNavigate } from "react-router";
import { toast } from "sonner";
import { create } from "zustand";
import { cache, refresh, report } from "../../api/backend";
import { type AskMode, type AskRequest, commands, type RerunEvent, type Spent } from "../../api/bindings";
import { askQueries } from "./queries";
import { answerRoute, askRoute, PENDING_ROUTE } from "./routes";

export interface Pending {
  question: string;
  /** The id under which its steps so far can be read. */
  liveId: string | null;
  activity: string;
  writing: string;
  spent: Spent | null;
  warnings: string[];
  isCancelling: boolean;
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
  pending: Pending | null;
  /** Why the last question could not be asked. */
  refusal: unknown;
}

export const useAsking = create<Asking>(() => ({
  draft: { question: "", mode: "auto", window: "", steps: "", calls: "", dollars: "" },
  pending: null,
  refusal: null,
}));

export const editDraft = (change: Partial<Draft>): void =>
  useAsking.setState(({ draft }) => ({ draft: { ...draft, ...change }, refusal: null }));

function update(change: (pending: Pending) => Partial<Pending>): void {
  useAsking.setState(({ pending }) => ({ pending: pending && { ...pending, ...change(pending) } }));
}

export function cancelAsk(): void {
  update(() => ({ isCancelling: true }));
  void commands.cancelAsk();
}

function hear(event: RerunEvent): void {
  switch (event.kind) {
    case "started":
      return update(() => ({ liveId: event.live_id }));
    case "activity":
      return update(() => ({ activity: event.text }));
    case "writing":
      return update(() => ({ writing: event.text }));
    case "status":
      return update(() => ({ spent: event.status.spent }));
    case "warning":
      return update(({ warnings }) => ({ warnings: [...warnings, event.text] }));
    case "step_logged":
      update(() => ({ writing: "" }));
      return void cache.invalidateQueries({ queryKey: ["run", useAsking.getState().pending?.liveId] });
  }
}

/** Asks, shows the work, and opens the answer unless the user has gone elsewhere. */
export function useAsk(): (request: AskRequest) => Promise<void> {
  const navigate = useNavigate();
  const isWatching = (): boolean => location.hash === `#${PENDING_ROUTE}`;
  return async (request) => {
    let isOver = false;
    useAsking.setState({
      refusal: null,
      pending: {
        question: request.question,
        liveId: null,
        activity: "Starting",
        writing: "",
        spent: null,
        warnings: [],
        isCancelling: false,
      },
    });
    await navigate(PENDING_ROUTE);
    try {
      const found = await commands.ask(request, new Channel((event) => !isOver && hear(event)));
      cache.setQueryData(askQueries.one(found.run).queryKey, found);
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
    } finally {
      isOver = true;
      useAsking.setState({ pending: null });
      void refresh();
    }
  };
}
