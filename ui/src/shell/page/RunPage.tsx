import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { PageRun } from "../../api/bindings";
import { CauseLine } from "../../viewer/CauseLine";
import { Ending, Task } from "../../viewer/Ends";
import { runName } from "../../viewer/format";
import { END, nearestSection, sectionOf, TASK } from "../../viewer/paths";
import { Trail } from "../../viewer/reading/Trail";
import { RunFacts } from "../../viewer/RunFacts";
import { RunPanels } from "../../viewer/RunPanels";
import { RunTags, Verdict } from "../../viewer/tags";
import { reveal, Sections } from "./Sections";

export function RunPage({ run }: { run: PageRun }): ReactNode {
  const { view } = run;
  const sheet = useRef<HTMLDivElement>(null);
  const [at, setAt] = useState(TASK);
  useLayoutEffect(() => void scrollTo(0, 0), []);
  function go(path: string): void {
    setAt(path);
    reveal(sheet.current, nearestSection([END, ...view.outline.map((row) => row.path)], path));
  }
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
        <RunPanels view={view} current={at} onOpen={go} />
      </header>
      <div ref={sheet} className="page-sheet">
        <section className="section" data-section={TASK}>
          <Task view={view} />
        </section>
        <Sections run={run} rows={view.outline} at={at} onOpen={go} />
        <section className="section" data-section={END}>
          <Ending view={view} onOpen={({ place }) => go(sectionOf(place))} />
        </section>
      </div>
    </>
  );
}
