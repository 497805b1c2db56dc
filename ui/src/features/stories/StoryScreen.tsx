import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { Link, useParams, useSearchParams } from "react-router";
import { messageOf } from "../../api/errors";
import { read } from "../../api/queries";
import { Loading, Notice } from "../../kit/Notice";
import { draftOf } from "./drafts";
import { Editor } from "./editor/Editor";
import { Presentation } from "./Presentation";
import { storiesRoute } from "./routes";

export function StoryScreen(): ReactNode {
  const { id = "" } = useParams();
  const from = Number(useSearchParams()[0].get("present"));
  const { data: saved, error } = useQuery(read("story", id));
  const draft = saved && draftOf(saved);
  useEffect(() => void (saved && draft?.hear(saved)), [draft, saved]);
  if (draft && from > 0) return <Presentation key={id} draft={draft} from={from - 1} />;
  if (draft) return <Editor key={id} draft={draft} />;
  if (!error) return <Loading />;
  return (
    <Notice title="This story could not be opened">
      <p role="alert">{messageOf(error)}</p>
      <Link className="button" to={storiesRoute}>
        Show all stories
      </Link>
    </Notice>
  );
}
