import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Code, Codebook, CodeView } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { counted, whole } from "../../viewer/format";
import { dropStartingCodes, restoreStartingCodes } from "./changes";
import { CodeName } from "./CodeName";

interface Props {
  codebook: Codebook;
  current: CodeView;
  onShow: (code: Code) => void;
}

type Section = [heading: string, codes: CodeView[]];

const isUnused = ({ usage, retired }: CodeView): boolean => usage === "unused" && !retired;

function byGroup(codes: CodeView[]): Section[] {
  const groups = [...new Set(codes.map(({ group }) => group))];
  return groups.map((name) => [name, codes.filter(({ group }) => group === name)]);
}

function sectionsOf(codes: CodeView[]): Section[] {
  const of = (usage: string): CodeView[] => codes.filter((code) => code.usage === usage && !code.retired);
  const own = byGroup(of("own"));
  const sections: Section[] = [
    ["Your codes", own.find(([group]) => group === "Other")?.[1] ?? []],
    ...own.filter(([group]) => group !== "Other"),
    ["Starting codes in use", of("used")],
    ["Flagged, with no label yet", of("flagged")],
    ["Retired", codes.filter((code) => code.retired)],
  ];
  return sections.filter(([, members]) => members.length > 0);
}

export const inListOrder = (codes: CodeView[]): CodeView[] =>
  [...sectionsOf(codes), ...byGroup(codes.filter(isUnused))].flatMap(([, members]) => members);

export function CodeList({ codebook: { codes, droppable, dropped }, current, onShow }: Props): ReactNode {
  const row = useRef<HTMLButtonElement>(null);
  useEffect(() => void row.current?.scrollIntoView({ block: "nearest" }), [current.name, current.retired]);
  const [wantsUnused, setWantsUnused] = useState<boolean | null>(null);
  const showsUnused = wantsUnused ?? isUnused(current);
  const unused = codes.filter(isUnused);
  const order = inListOrder(codes).filter((code) => showsUnused || !isUnused(code));
  const moveBy = (rows: number) => (): void => onShow(order[order.indexOf(current) + rows] ?? current);
  const toggleUnused = (): void => setWantsUnused(!showsUnused);
  useActions([
    { keys: ["J", "↓"], repeats: true, run: moveBy(1) },
    { keys: ["K", "↑"], repeats: true, run: moveBy(-1) },
    unused.length > 0 && {
      title: `${showsUnused ? "Hide" : "Show"} the unused codes`,
      keys: ["U"],
      run: toggleUnused,
    },
  ]);
  const section = ([heading, members]: Section, index: number): ReactNode => (
    <section key={index}>
      <h3 className="wrap">{heading}</h3>
      {members.map((code) => (
        <button
          key={code.name}
          ref={code === current ? row : undefined}
          className="row"
          tabIndex={-1}
          aria-current={code === current}
          onClick={() => onShow(code)}
        >
          <span className="wrap grow">
            <CodeName code={code} />
          </span>
          {code.label_count > 0 && (
            <span className="number small muted" title={counted(code.label_count, "label")}>
              {whole(code.label_count)}
            </span>
          )}
          <kbd>{code.key?.toUpperCase()}</kbd>
        </button>
      ))}
    </section>
  );
  return (
    <nav className="code-list" aria-label="Codes">
      {sectionsOf(codes).map(section)}
      {unused.length > 0 && (
        <button className="row unused-codes" aria-expanded={showsUnused} onClick={toggleUnused}>
          {showsUnused ? <ChevronDown /> : <ChevronRight />}
          <span className="grow">{counted(unused.length, "unused starting code")}</span>
          <kbd>U</kbd>
        </button>
      )}
      {showsUnused && byGroup(unused).map(section)}
      {droppable > 0 && (
        <p className="small muted">
          <button className="link" onClick={dropStartingCodes}>
            Drop the {counted(droppable, "starting code")} with no label
          </button>{" "}
          The detectors go on flagging, and accepting a flag brings its code back.
        </p>
      )}
      {dropped > 0 && (
        <p className="small muted">
          <button className="link" onClick={restoreStartingCodes}>
            Bring back {counted(dropped, "starting code")}
          </button>
        </p>
      )}
    </nav>
  );
}
