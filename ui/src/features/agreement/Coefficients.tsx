import { type ReactNode, useState } from "react";
import type { Agreement, AuthorPair, Code } from "../../api/bindings";
import { whole } from "../../viewer/format";
import { CodeName } from "../codebook/CodeName";

const nameOf = ({ a, b }: AuthorPair): string => `${a} and ${b}`;

export function Coefficients({ agreement, codes }: { agreement: Agreement; codes: Code[] }): ReactNode {
  const pairs = [
    ...new Set(agreement.codes.flatMap((row) => row.pairs.filter(({ runs }) => runs > 0).map(nameOf))),
  ];
  const [wanted, choose] = useState("");
  const chosen = pairs.includes(wanted) ? wanted : pairs[0];
  const rows = agreement.codes.flatMap((row) => {
    const code = codes.find(({ name }) => name === row.code);
    return code
      ? { ...row, code, pair: row.pairs.find((pair) => nameOf(pair) === chosen && pair.runs > 0) }
      : [];
  });
  const applied = rows.filter((row) => row.applied > 0);
  const unused = rows.filter((row) => row.applied === 0 && !row.code.retired);
  return (
    <section className="stack coefficients">
      <div className="row">
        <h2 className="grow">Agreement by code</h2>
        {pairs.length > 1 && (
          <select
            className="input"
            aria-label="The pair of authors for kappa"
            value={chosen}
            onChange={(event) => choose(event.target.value)}
          >
            {pairs.map((pair) => (
              <option key={pair}>{pair}</option>
            ))}
          </select>
        )}
      </div>
      {applied.length > 0 && (
        <table className="figures-table" aria-label="Agreement by code">
          <thead>
            <tr>
              <th>Code</th>
              <th className="number" title="Shared runs to which anyone applied it">
                Applied
              </th>
              <th className="number" title={`Runs on which ${chosen} agree, of those that both reviewed`}>
                Agree
              </th>
              <th className="number">Kappa</th>
              <th className="number">Alpha</th>
            </tr>
          </thead>
          <tbody>
            {applied.map(({ code, applied, pair, alpha }) => (
              <tr key={code.name}>
                <th scope="row">
                  <CodeName code={code} />
                </th>
                <td className="number">{whole(applied)}</td>
                <td className="number">{pair ? `${whole(pair.agreeing)}/${whole(pair.runs)}` : "no runs"}</td>
                <Coefficient value={pair?.kappa ?? null} />
                <Coefficient value={alpha} />
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p className="small muted">
        Cohen’s kappa is for {chosen}, and Krippendorff’s alpha for all authors. 1 is full agreement and 0 is
        chance. Both are unsteady for a rare code, and rulings change neither.
      </p>
      {(unused.length > 0 ||
        applied.some(({ pair, alpha }) => alpha === null || (pair?.kappa ?? null) === null)) && (
        <p className="small muted">
          They are <i>undefined</i>, which is not 0, where every verdict is the same: chance would then agree
          just as well.
          {unused.length > 0 &&
            ` That holds for the codes that nobody applied: ${unused.map(({ code }) => code.title).join(", ")}.`}
        </p>
      )}
    </section>
  );
}

const twoPlaces = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  signDisplay: "negative",
});

function Coefficient({ value }: { value: number | null }): ReactNode {
  return (
    <td className="number">
      {value === null ? (
        <i className="small muted">undefined</i>
      ) : (
        <b>{twoPlaces.format(value).replace("-", "−")}</b>
      )}
    </td>
  );
}
