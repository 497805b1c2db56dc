import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import type { LabelResults } from "../../api/bindings";
import { counted, whole } from "../../viewer/format";
import { CodeName } from "../codebook/CodeName";
import { runsRoute } from "../routes";

const AT_FIRST = 8;

export function Together({ results: { together, codes } }: { results: LabelResults }): ReactNode {
  const [showsAll, showAll] = useState(false);
  return (
    <section className="panel stack">
      <h2>Codes that occur together</h2>
      <p className="small muted">
        {together.length > 0
          ? "Runs with both labels, and how many there would be if the two were unrelated."
          : "No run has two codes yet. Give a run every code that fits, and the pairs appear here."}
      </p>
      {together.length > 0 && (
        <table className="figures-table" aria-label="Codes that occur together">
          <thead>
            <tr>
              <th colSpan={2}>Codes, and their runs</th>
              <th className="number">Both</th>
              <th className="number">By chance</th>
            </tr>
          </thead>
          <tbody>
            {together.slice(0, showsAll ? undefined : AT_FIRST).map((pair) => {
              const [a, b] = [pair.a, pair.b].map((name) => codes.find(({ code }) => code.name === name));
              if (!a || !b) return null;
              return (
                <tr key={`${pair.a} ${pair.b}`}>
                  <td>
                    <CodeName code={a.code} /> <span className="muted">{whole(pair.with_a)}</span>
                  </td>
                  <td>
                    <CodeName code={b.code} /> <span className="muted">{whole(pair.with_b)}</span>
                  </td>
                  <td className="number">
                    <Link className="link" to={runsRoute(`${a.query} ${b.query}`)}>
                      {counted(pair.both, "run")}
                    </Link>
                  </td>
                  <td className="number muted">
                    {pair.by_chance < 0.05 ? "<0.1" : pair.by_chance.toFixed(1)}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      {together.length > AT_FIRST && (
        <button className="quiet" onClick={() => showAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${together.length} pairs`}
        </button>
      )}
    </section>
  );
}
