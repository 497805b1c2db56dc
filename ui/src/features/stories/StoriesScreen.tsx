import { useQuery } from "@tanstack/react-query";
import { Copy, Play, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { toast } from "sonner";
import { commands, type StorySummary } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { HeldList } from "../../kit/HeldList";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { counted, joined } from "../../viewer/format";
import { pairsRoute } from "../routes";
import { titleOf, wordsSlide } from "./deck";
import { storyRoute } from "./routes";
import { Cover } from "./Thumbnail";
import { useOpenStory } from "./useOpenStory";

const moment = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

const removed: string[] = [];

async function duplicate({ id }: StorySummary): Promise<void> {
  const { story } = await commands.story(id);
  await commands.addStory({ ...story, title: `${titleOf(story)} (copy)` });
  await sync();
}

async function remove(story: StorySummary): Promise<void> {
  await commands.setStoryRemoved(story.id, true);
  removed.push(story.id);
  toast(`Removed “${titleOf(story)}”`, {
    id: "story",
    duration: 10_000,
    action: { label: "Undo (Z)", onClick: restoreLast },
  });
  await sync();
}

function restoreLast(): void {
  const id = removed.pop();
  toast.dismiss("story");
  if (id) commands.setStoryRemoved(id, false).then(sync, report);
}

export function StoriesScreen(): ReactNode {
  const navigate = useNavigate();
  const { data: stories, error } = useQuery(read("stories"));
  const { open } = useOpenStory();
  const startBlank = (): void =>
    open(() => commands.addStory({ title: "", slides: [wordsSlide()], hidden_text: [] }));
  useActions([
    { title: "Start a blank story", keys: ["N"], run: startBlank },
    { keys: ["Z", "Mod Z"], run: restoreLast },
  ]);
  if (error) return <Failure title="The stories could not be listed" error={error} />;
  if (!stories) return <Loading />;

  const blank = (
    <button className="button" onClick={startBlank}>
      Start a blank story <kbd>N</kbd>
    </button>
  );
  if (stories.length === 0) {
    return (
      <Notice title="Show a run to someone who does not code">
        <p>
          A story is a few slides in plain words. Open a run, a diff or a finding and choose{" "}
          <b>Tell the story</b>: Fathom drafts it from the logs, for you to edit, present or send as one file.
        </p>
        <div className="row">
          <Link className="button primary" to={pairsRoute()}>
            Choose a pair of runs
          </Link>
          {blank}
        </div>
      </Notice>
    );
  }
  const present = ({ id }: StorySummary): unknown => navigate(storyRoute(id, 1));
  const actions = [
    { title: "Present this story", keys: ["P"], icon: <Play />, run: present },
    { title: "Duplicate this story", keys: ["D"], icon: <Copy />, run: duplicate },
    { title: "Remove this story", keys: ["Delete", "Backspace"], icon: <Trash2 />, run: remove },
  ];
  const cells = (story: StorySummary): ReactNode => (
    <>
      <div role="gridcell">
        <Cover id={story.id} />
      </div>
      <div role="gridcell">
        <h2 className="clip">{titleOf(story)}</h2>
        <p className="muted">
          {joined(counted(story.slide_count, "slide"), moment.format(new Date(story.changed)))}
        </p>
      </div>
      <div role="gridcell" className="row" onClick={(event) => event.stopPropagation()}>
        {actions.map(({ title, keys, icon, run }) => (
          <button
            key={title}
            className="icon-button"
            tabIndex={-1}
            title={`${title} (${keys[0]})`}
            onClick={() => Promise.resolve(run(story)).catch(report)}
          >
            {icon}
          </button>
        ))}
      </div>
    </>
  );
  return (
    <div className="screen">
      <div className="screen-head">
        <div className="row">
          <h1>{counted(stories.length, "story", "stories")}</h1>
          <p className="muted grow clip">
            To draft another, choose Tell the story on a run, a diff or a finding.
          </p>
          {blank}
        </div>
      </div>
      <HeldList<StorySummary>
        label="Stories"
        identity="stories"
        items={stories}
        rowHeight={106}
        rowClass="story-row"
        cells={cells}
        onOpen={({ id }) => navigate(storyRoute(id))}
        actions={actions}
      />
      <div className="screen-foot">
        {Object.entries({ Enter: "edit", P: "present", D: "duplicate", Delete: "remove" }).map(
          ([key, does]) => (
            <span key={key}>
              <kbd>{key}</kbd> {does}
            </span>
          ),
        )}
      </div>
    </div>
  );
}
