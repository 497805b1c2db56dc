import { type ReactNode, useDeferredValue, useMemo } from "react";
import type { PageData, RunSummary, Span } from "../../api/bindings";
import { counted, duration, FIELDS, joined, runName, whole } from "../../viewer/format";
import { placeKey } from "../../viewer/paths";
import { CauseTag, DepthDot, RunTags, Verdict } from "../../viewer/tags";
import { Segments } from "../../viewer/text/Segments";
import { runLink } from "./links";
import { useKept, useKeptScroll } from "./place";
import { SearchBar } from "./SearchBar";
import { find, MOST_MATCHES, type RunTexts, sliceOf, textsOf } from "./texts";

const AROUND_MATCH = 60;

const factsOf = (run: RunSummary): string =>
  joined(
    run.dataset,
    run.model,
    run.step_count === 0 ? "no log" : counted(run.step_count, "step"),
    run.seconds !== null && duration(run.seconds),
  );

export function RunList({ data }: { data: PageData }): ReactNode {
  const [typed, setTyped] = useKept("words", "");
  const words = useDeferredValue(typed.trim());
  useKeptScroll();
  const runs = useMemo(
    () => data.runs.map((run) => ({ run: run.view.summary, texts: textsOf(run, data.texts) })),
    [data],
  );
  const found = useMemo(() => {
    const isNamed = (run: RunSummary): boolean =>
      joined(runName(run), factsOf(run)).toLowerCase().includes(words.toLowerCase());
    return runs
      .map((it) => ({ ...it, matches: find(it.texts, words) }))
      .filter(({ run, matches }) => matches.length > 0 || isNamed(run));
  }, [runs, words]);
  return (
    <>
      <header className="page-head">
        <h1>{data.title}</h1>
      </header>
      <SearchBar label="Search these runs" words={typed} cutTexts={data.cut_texts} onChange={setTyped}>
        <output>{words && `${whole(found.length)} of ${counted(runs.length, "run")}`}</output>
      </SearchBar>
      <nav className="page-sheet" aria-label="Runs" hidden={found.length === 0}>
        {found.map(({ run, texts, matches }) => (
          <a key={run.id} className="page-run" href={runLink(run, matches.length > 0 ? words : "")}>
            <span className="row">
              <DepthDot run={run} />
              <h2 className="wrap">{runName(run)}</h2>
              <RunTags run={run} />
              <span className="push" />
              {run.cause && run.cause_basis && <CauseTag code={run.cause} basis={run.cause_basis} />}
              <Verdict run={run} />
            </span>
            {run.question && <span className="clip">{run.question}</span>}
            <span className="small muted clip">{factsOf(run)}</span>
            <FirstMatch texts={texts} matches={matches} />
          </a>
        ))}
      </nav>
    </>
  );
}

function FirstMatch({ texts, matches }: { texts: RunTexts; matches: Span[] }): ReactNode {
  const [first] = matches;
  const held = first && texts.get(placeKey(first.place));
  if (!first || !held) return null;
  const { place, start, end } = first;
  const from = Math.max(start - AROUND_MATCH, 0);
  const segments = [
    { text: (from > 0 ? "…" : "") + sliceOf(held, from, start - from).text, marked: false },
    { text: held.text.slice(start, end), marked: true },
    {
      text: sliceOf(held, end, AROUND_MATCH).text + (end + AROUND_MATCH < held.total ? "…" : ""),
      marked: false,
    },
  ];
  const count =
    counted(matches.length, "match", "matches") + (matches.length === MOST_MATCHES ? " or more" : "");
  return (
    <span className="page-match small wrap">
      <span className="muted">{joined(count, place.step && `step ${place.step}`, FIELDS[place.field])}</span>{" "}
      <Segments segments={segments} />
    </span>
  );
}
