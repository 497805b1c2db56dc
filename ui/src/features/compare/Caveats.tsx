import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Comparison, Side } from "../../api/bindings";
import { pricesRoute } from "../routes";

const notesOf = ({ spending }: Side): string[] => [...spending.token_notes, ...spending.cost_notes];

export function Caveats({ comparison: { a, b, caveats } }: { comparison: Comparison }): ReactNode {
  const shared = notesOf(a).filter((note) => notesOf(b).includes(note));
  const own = (letter: string, side: Side): string[] =>
    notesOf(side)
      .filter((note) => !shared.includes(note))
      .map((note) => `${letter}: ${note}`);
  const notes = [...own("A", a), ...own("B", b), ...shared];
  const lacksPrice = [a, b].some(({ spending }) => spending.unpriced_models.length > 0);
  return (
    <section className="caveats" tabIndex={0}>
      <h2>Before you quote this</h2>
      {caveats.length + notes.length === 0 && <p className="muted">Fathom found nothing to add.</p>}
      <ul>
        {caveats.map((caveat, index) => (
          <li key={index}>{caveat}</li>
        ))}
        {notes.map((note, index) => (
          <li key={index} className="muted">
            {note}
          </li>
        ))}
      </ul>
      {lacksPrice && (
        <Link className="link" to={pricesRoute}>
          Add the missing prices →
        </Link>
      )}
    </section>
  );
}
