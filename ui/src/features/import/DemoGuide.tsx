import type { ReactNode } from "react";
import { Link } from "react-router";
import type { GroupView } from "../../api/bindings";
import { pairsRoute, runsRoute } from "../routes";
import { storiesRoute } from "../stories/routes";
import { DEMO, withDemo } from "./demo";

const TOUR: [to: string, link: string, rest: string][] = [
  [pairsRoute(DEMO, "broke"), "See what broke at depth 2", "and open a pair to find where its runs part."],
  [storiesRoute, "Play the story", "of one such pair, told for someone who does not code."],
  [
    runsRoute(withDemo("flag:hallucination OR flag:format-collapse OR flag:endless-verification")),
    "Read the flagged runs:",
    "an answer from memory, a garbled answer, and checks without end.",
  ],
  [
    runsRoute(withDemo("sample:diary depth:1 score:0")),
    "See what a model was shown",
    "of a long document: the entry with the answer reached neither it nor its twelve helpers.",
  ],
  [
    runsRoute(withDemo("sample:minutes depth:2")),
    "Open a run with a nested run",
    "and re-run it at depth 4. It needs no key.",
  ],
  [
    runsRoute(withDemo("sample:refunds depth:2")),
    "Test a guess:",
    "fork one of these runs at step 3, and try the suggested edit against its control.",
  ],
];

/** Says where to start, for as long as the demo is all that there is to see. */
export function DemoGuide({ groups }: { groups: GroupView[] }): ReactNode {
  if (groups.length === 0 || !groups.every(({ title }) => title.includes("scripted-demo"))) return null;
  return (
    <section className="demo-guide stack">
      <h2>This is a scripted demo</h2>
      <p className="muted">
        The documents are invented and the replies were written beforehand, so these numbers say nothing about
        any real model.
      </p>
      <ol>
        {TOUR.map(([to, link, rest]) => (
          <li key={to}>
            <Link className="link" to={to}>
              {link}
            </Link>{" "}
            {rest}
          </li>
        ))}
      </ol>
    </section>
  );
}
