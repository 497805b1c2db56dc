import { type ReactNode, useCallback, useMemo, useRef } from "react";
import { flushSync } from "react-dom";
import type { PageRun } from "../../api/bindings";
import { CallsContext, NO_CODES } from "../../viewer/calls/context";
import { CauseLine } from "../../viewer/CauseLine";
import { Ending, Task } from "../../viewer/Ends";
import { runName } from "../../viewer/format";
import { END, sectionOf, TASK } from "../../viewer/paths";
import { Trail } from "../../viewer/reading/Trail";
import { RunFacts } from "../../viewer/RunFacts";
import { RunPanels } from "../../viewer/RunPanels";
import { RunTags, Verdict } from "../../viewer/tags";
import { ReadingContext } from "../../viewer/text/reading";
import { CallTree } from "../../viewer/tree/CallTree";
import { FindBar } from "./FindBar";
import { useKept, useKeptScroll } from "./place";
import { reveal, Sections } from "./Sections";
import { textsOf } from "./texts";
import { useFind } from "./useFind";
import { useReading } from "./useReading";

interface Props {
  run: PageRun;
  /** The page's long texts. */
  texts: string[];
  /** What to find at first. */
  words: string;
}

const NO_FLAGS: never[] = [];

export function RunPage({ run, texts: longTexts, words }: Props): ReactNode {
  const { view } = run;
  const sheet = useRef<HTMLDivElement>(null);
  const [at, setAt] = useKept("at", TASK);
  const texts = useMemo(() => textsOf(run, longTexts), [run, longTexts]);
  const cutTexts = useMemo(
    () => [...texts.values()].filter((it) => it.text.length < it.total).length,
    [texts],
  );
  const find = useFind(texts, words);
  const reading = useReading(texts, find.matches, find.focus);
  const calls = useMemo(() => ({ pick: setAt, ...NO_CODES }), [setAt]);
  useKeptScroll();
  const go = useCallback(
    (path: string) => {
      // A call's row may be folded away until it is the current one.
      flushSync(() => setAt(path));
      reveal(sheet.current, path);
    },
    [setAt],
  );
  return (
    <>
      <header className="page-head">
        <div className="row">
          <h1 className="wrap">{runName(view.summary)}</h1>
          <Verdict run={view.summary} />
          <RunTags run={view.summary} />
        </div>
        <CauseLine
          run={view.summary}
          cause={view.cause}
          wraps
          onOpen={(at) => go(typeof at === "string" ? at : sectionOf(at.place))}
        />
        <Trail parts={view.trail} onOpen={go} />
        <RunFacts view={view} />
        <RunPanels
          view={view}
          current={at}
          onOpen={go}
          tree={<CallTree nodes={run.tree} flags={NO_FLAGS} current={at} onOpen={go} />}
        />
      </header>
      <FindBar find={find} cutTexts={cutTexts} />
      <ReadingContext value={reading}>
        <div ref={sheet} className="page-sheet">
          <section className="section" data-section={TASK}>
            <Task view={view} />
          </section>
          <CallsContext value={calls}>
            <Sections run={run} rows={view.outline} at={at} onOpen={go} />
          </CallsContext>
          <section className="section" data-section={END}>
            <Ending view={view} onOpen={({ place }) => go(sectionOf(place))} />
          </section>
        </div>
      </ReadingContext>
    </>
  );
}
