import { type ReactNode, useEffect, useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { RunReview, RunView } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { Segmented } from "../../kit/Segmented";
import { pathName } from "../../viewer/paths";
import { selectedSpan } from "../../viewer/text/selection";
import { useCorrectAction } from "../correct/correcting";
import { CodeKeys } from "../label/CodeKeys";
import { FlagPanel } from "../label/FlagPanel";
import { toggleDecisive, toggleWrongScore } from "../label/judging";
import { type Target, useLabelling } from "../label/labelling";
import { LabelList } from "../label/LabelList";
import { MarkList } from "../label/MarkList";
import { Replaced } from "../label/Replaced";
import { useFlags } from "../label/useFlags";
import { NoteList } from "../notes/NoteList";
import { Dispute } from "../scores/OwnScore";
import { Details } from "./Details";
import type { Mode } from "./mode";
import { Spending } from "./Spending";
import type { Go } from "./usePosition";

type Tab = "labels" | "details" | "tokens";

const TAB_COMMANDS: Record<Tab, string> = {
  labels: "Show labels",
  details: "Show settings and source files",
  tokens: "Show tokens and cost",
};

/** In a wide window, a queue's panel has room to start with the definitions shown. */
const HAS_ROOM = innerWidth >= 1240;
const useDefinitions = create(
  persist<Record<Mode, boolean>>(() => ({ reading: false, queue: HAS_ROOM, blind: HAS_ROOM }), {
    name: "definitions",
  }),
);

function useSelection(): ReturnType<typeof selectedSpan> {
  const [selection, setSelection] = useState<ReturnType<typeof selectedSpan>>(null);
  useEffect(() => {
    const update = (): void => setSelection(selectedSpan());
    document.addEventListener("selectionchange", update);
    return () => document.removeEventListener("selectionchange", update);
  }, []);
  return selection;
}

interface Props {
  view: RunView;
  review: RunReview;
  mode: Mode;
  /** The current step or sub-call. */
  path: string | null;
  go: Go;
}

export function Inspector({ view, review, mode, path, go }: Props): ReactNode {
  const [tab, setTab] = useState<Tab>(view.live ? "details" : "labels");
  // The step at which the user asked to label the whole run; moving on ends that.
  const [widenedAt, setWidenedAt] = useState<string | null>(null);
  const showsDefinitions = useDefinitions((shown) => shown[mode]);
  const selection = useSelection();
  const step = widenedAt === path ? null : path;
  const run = view.summary.id;
  const target: Target = selection
    ? { run, step: null, span: selection.span, name: "the selection" }
    : { run, step, name: step ? pathName(step) : "the whole run" };
  const labelling = useLabelling(target, !view.live);
  const flags = useFlags(run, review.flags, view.summary.cause, go);
  const toggleScope = (): void => setWidenedAt(step);
  useCorrectAction(view.live || mode === "blind" ? null : { view });
  const extras = [
    !view.live &&
      view.outline.length > 0 && {
        title: "Pin this step as decisive",
        name: "Decisive",
        keys: ["Shift D"],
        run: () => toggleDecisive(run, path),
      },
    view.summary.score !== null && {
      title: "Mark the score as wrong",
      name: "Wrong score",
      keys: ["Shift S"],
      run: () => toggleWrongScore(run),
    },
    {
      title: showsDefinitions ? "Hide the definitions" : "Show the definitions",
      name: "Definitions",
      keys: ["Shift H"],
      run: () => useDefinitions.setState({ [mode]: !showsDefinitions }),
    },
  ].filter((action) => !!action);
  const tabs: Tab[] = mode === "blind" ? [] : ["labels", "details", "tokens"];
  const next = tabs[(tabs.indexOf(tab) + 1) % tabs.length];
  useActions([
    ...tabs.map(
      (other) =>
        other !== tab && {
          title: TAB_COMMANDS[other],
          keys: other === next ? ["S"] : [],
          run: () => setTab(other),
        },
    ),
    path !== null && { keys: ["A"], run: toggleScope },
    ...extras,
  ]);

  const scope = path !== null && !selection && (
    <button className="quiet" onClick={toggleScope}>
      {step ? "Whole run" : "This step"} <kbd>A</kbd>
    </button>
  );
  const dispute = !view.live && mode !== "blind" && <Dispute run={view.summary} />;
  return (
    <aside className="inspector">
      {mode !== "blind" && (
        <Segmented<Tab>
          label="Inspector"
          value={tab}
          options={[
            ["labels", view.labels.length > 0 ? `Labels (${view.labels.length})` : "Labels"],
            ["details", "Details"],
            ["tokens", "Tokens"],
          ]}
          onChange={setTab}
        />
      )}
      {tab !== "labels" && dispute}
      {tab === "details" && <Details view={view} />}
      {tab === "tokens" && view.live && <p className="muted">Tokens are summed once the run has ended.</p>}
      {tab === "tokens" && !view.live && <Spending run={view.summary} />}
      {tab === "labels" && view.live && <p className="muted">The run can be labelled once it has ended.</p>}
      {tab === "labels" && !view.live && (
        <>
          <div className="said" role="group" aria-label="Flags, labels and notes">
            {dispute}
            <NoteList notes={view.notes} author={review.author} onOpen={go} />
            <FlagPanel flags={flags} />
            <LabelList labels={view.labels} onOpen={go} />
            <MarkList review={review} labellers={view.labels.map(({ author }) => author)} onOpen={go} />
            <Replaced kind="mark" subject={view.summary.id} />
          </div>
          <CodeKeys labelling={labelling} scope={scope} showsDefinitions={showsDefinitions} />
          <div className="extras">
            {extras.map(({ name, title, keys, run }) => (
              <button key={name} className="quiet" title={title} onClick={run}>
                {name} <kbd>{keys[0]?.replace("Shift ", "⇧")}</kbd>
              </button>
            ))}
          </div>
        </>
      )}
    </aside>
  );
}
