import { ChevronLeft } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import type { PageData } from "../../api/bindings";
import { DiffPage } from "./DiffPage";
import { readLink, runLink } from "./links";
import { RunList } from "./RunList";
import { RunPage } from "./RunPage";
import { StoryPage } from "./StoryPage";

function onHashChange(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

export function Page({ data }: { data: PageData }): ReactNode {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const { story, diff, runs } = data;
  const { link, words } = readLink(hash);
  if (story) return <StoryPage story={story} />;
  const run = runs.length === 1 ? runs[0] : runs.find(({ view }) => runLink(view.summary) === link);
  return (
    <main className="page">
      {run && runs.length > 1 && (
        <a className="quiet link page-back" href="#">
          <ChevronLeft />
          {diff ? "Both runs" : "All runs"}
        </a>
      )}
      {run ? (
        <RunPage key={hash} run={run} texts={data.texts} words={words} />
      ) : diff ? (
        <DiffPage view={diff} runs={runs} texts={data.texts} />
      ) : (
        <RunList data={data} />
      )}
    </main>
  );
}
