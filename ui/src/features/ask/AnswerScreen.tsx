import { useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { toast } from "sonner";
import { commands, type Investigation } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { cache, read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading } from "../../kit/Notice";
import { counted, duration, joined } from "../../viewer/format";
import { StopNote } from "../../viewer/StopNote";
import { queueRoute, runRoute, runsRoute } from "../routes";
import { editDraft } from "./asking";
import { CitationCard, CitationMark, routeOf } from "./Citations";
import { Prose } from "./Prose";
import { askRoute } from "./routes";

const CITATIONS_WITH_KEYS = 9;

export function AnswerScreen(): ReactNode {
  const { id = "" } = useParams();
  const { data: found, error } = useQuery(read("investigation", id));
  if (error) return <Failure title="This answer could not be opened" error={error} />;
  return found ? <Answer found={found} /> : <Loading />;
}

function Answer({ found }: { found: Investigation }): ReactNode {
  const navigate = useNavigate();
  const { summary: run, citations, cited_runs: cited } = found;
  const review = async (): Promise<void> => {
    const { number } = await commands.queueCitedRuns(found.run);
    // A removed queue's number may be given out again.
    cache.removeQueries({ queryKey: ["queueRuns", number] });
    await sync();
    await navigate(queueRoute(number, 0));
  };
  const askAgain = (): void => {
    editDraft({ question: found.question });
    const isCut = found.query.endsWith("…");
    if (isCut) toast("Its query was too long to keep. Choose the runs again.");
    void navigate(askRoute(isCut ? "" : found.query));
  };
  useActions([
    { title: "Read the investigation as a run", keys: ["O"], run: () => navigate(runRoute(found.run)) },
    { title: "Ask this again…", keys: ["E"], run: askAgain },
    cited.length > 0 && { title: "Review the cited runs", keys: ["R"], run: () => review().catch(report) },
    ...citations
      .slice(0, CITATIONS_WITH_KEYS)
      .map(
        (citation, index) =>
          citation.verified && { keys: [`${index + 1}`], run: () => navigate(routeOf(citation)) },
      ),
  ]);
  return (
    <article className="ask-page">
      <header className="stack">
        <h1 className="wrap">{found.question}</h1>
        <p className="muted clip">
          About {found.run_count === null ? "the runs" : counted(found.run_count, "run")}
          {found.query && (
            <>
              {" "}
              of <code>{found.query}</code>
            </>
          )}
          {" · "}
          {joined(run.model, counted(run.step_count, "step"), run.seconds !== null && duration(run.seconds))}
        </p>
        <p className="small muted">{found.mode_reason}</p>
      </header>
      {run.ending !== "answered" && (
        <p className="callout">
          <TriangleAlert />
          {found.answer === null
            ? `There is no answer. ${found.ending_detail ?? "It was stopped first."}`
            : "The model ran out of steps, and had to answer with what it had."}
        </p>
      )}
      {found.stop && <StopNote stop={found.stop} />}
      {found.answer !== null && (
        <div className="text prose ask-card ask-answer">
          {found.answer.trim() === "" && <span className="muted">The answer is empty.</span>}
          {found.parts.map((part, key) => {
            if (part.kind === "text") return <Prose key={key} text={part.text} />;
            const citation = citations[part.index];
            return citation && <CitationMark key={key} citation={citation} index={part.index} />;
          })}
        </div>
      )}
      <div className="row">
        {cited.length > 0 && (
          <button className="button primary" onClick={() => review().catch(report)}>
            Review {counted(cited.length, "cited run")} <kbd>R</kbd>
          </button>
        )}
        <Link className="button" to={runRoute(found.run)}>
          Read its work <kbd>O</kbd>
        </Link>
        <button className="button" onClick={askAgain}>
          Ask again <kbd>E</kbd>
        </button>
        {cited.length > 0 && (
          <Link className="link push" to={runsRoute(`run:${cited.join(",")}`)}>
            List the cited runs →
          </Link>
        )}
      </div>
      {found.answer !== null && (
        <section className="stack ask-evidence">
          <h2>Evidence</h2>
          <p className="muted">{found.evidence}</p>
          <ol className="stack">
            {citations.map((citation, index) => (
              <CitationCard key={index} citation={citation} index={index} />
            ))}
          </ol>
        </section>
      )}
    </article>
  );
}
