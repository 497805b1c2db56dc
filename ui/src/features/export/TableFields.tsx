import type { ReactNode } from "react";
import type { LabelResults, TableChoice } from "../../api/bindings";
import { whole } from "../../viewer/format";

/** The names of the codes and factors that the user has turned off. */
export interface LeftOut {
  codes: string[];
  factors: string[];
}

const usedCodes = ({ codes }: LabelResults): LabelResults["codes"] =>
  codes.filter(({ total }) => total.runs > 0).sort((a, b) => b.total.runs - a.total.runs);

export function tableChoice(results: LabelResults | undefined, leftOut: LeftOut): TableChoice {
  const kept = (names: string[], off: string[]): string[] | null =>
    names.some((name) => off.includes(name)) ? names.filter((name) => !off.includes(name)) : null;
  const codes = kept(results ? usedCodes(results).map(({ code }) => code.name) : [], leftOut.codes);
  if (codes?.length === 0) throw new Error("Choose at least one code.");
  return { codes: codes ?? [], by: kept(results?.factors.map(({ name }) => name) ?? [], leftOut.factors) };
}

interface Props {
  results: LabelResults;
  hasFactors: boolean;
  leftOut: LeftOut;
  onChange: (leftOut: LeftOut) => void;
}

export function TableFields({ results, hasFactors, leftOut, onChange }: Props): ReactNode {
  const box = (kind: keyof LeftOut, name: string, title: ReactNode): ReactNode => (
    <label key={name} className="choice">
      <input
        type="checkbox"
        name={kind}
        value={name}
        checked={!leftOut[kind].includes(name)}
        onChange={({ target }) => {
          const others = leftOut[kind].filter((other) => other !== name);
          onChange({ ...leftOut, [kind]: target.checked ? others : [...others, name] });
        }}
      />
      {title}
    </label>
  );
  const codes = usedCodes(results);
  return (
    <>
      {hasFactors && results.factors.length > 0 && (
        <fieldset>
          <legend>Split by</legend>
          <div className="export-choices">
            {results.factors.map(({ name, title }) => box("factors", name, title))}
          </div>
        </fieldset>
      )}
      {codes.length > 1 && (
        <fieldset>
          <legend>Codes</legend>
          <div className="export-choices">
            {codes.map(({ code, total }) =>
              box(
                "codes",
                code.name,
                <>
                  {code.title} <span className="small muted">{whole(total.runs)}</span>
                </>,
              ),
            )}
          </div>
        </fieldset>
      )}
    </>
  );
}
