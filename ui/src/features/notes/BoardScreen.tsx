import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "react-router";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { counted } from "../../viewer/format";
import { reviewRoute } from "../routes";
import { BoardColumns } from "./BoardColumns";
import { ModelDialog } from "./ModelDialog";

export function BoardScreen(): ReactNode {
  const query = useSearchParams()[0].get("q") ?? "";
  const [author, setAuthor] = useState<string | null>(null);
  const [asksModel, setAsksModel] = useState(false);
  const { data: board, error } = useQuery({
    ...read("board", query, author),
    placeholderData: keepPreviousData,
  });
  const askModel = (): void => setAsksModel(true);
  useActions([{ title: "Let a model write or group notes…", run: askModel }]);
  if (error) return <Failure title="The notes could not be read" error={error} />;
  if (!board) return <Loading />;
  const runs = new Set(board.notes.map(({ run }) => run)).size;
  return (
    <>
      {board.authors.length === 0 ? (
        <Notice title={query ? "No run that matches has a note" : "Notes first, codes later"}>
          <p>
            Read some runs, and press <kbd>N</kbd> to jot down what you see. Here you then group the notes
            into codes of your own, and find the other runs that have them.
          </p>
          <div className="row">
            <Link className="button primary" to={reviewRoute(query)}>
              Start a queue of runs
            </Link>
            <button className="button" onClick={askModel}>
              Let a model write the first notes…
            </button>
          </div>
        </Notice>
      ) : (
        <>
          <div className="row board-bar">
            <p className="muted grow" role="status">
              {counted(board.notes.length, "note")} on {counted(runs, "run")}
            </p>
            {(board.authors.length > 1 || author !== null) && (
              <select
                className="input"
                aria-label="Whose notes"
                value={author ?? ""}
                onChange={({ target }) => setAuthor(target.value || null)}
              >
                <option value="">Everyone’s notes</option>
                {board.authors.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            )}
            <button className="button" onClick={askModel}>
              Let a model help…
            </button>
          </div>
          <BoardColumns board={board} />
        </>
      )}
      {asksModel && (
        <ModelDialog board={board} query={query} author={author} onClose={() => setAsksModel(false)} />
      )}
    </>
  );
}
