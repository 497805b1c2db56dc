import { useQuery } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import type { Source } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { read } from "../../api/queries";
import { useFullScreen } from "../../platform/useFullScreen";
import { Loading, Notice } from "../../kit/Notice";
import { Player } from "../../viewer/slides/Player";
import { storyOf } from "./deck";
import type { Draft } from "./draft";
import { sourceRoute, storyRoute } from "./routes";

/** `from` is a place in the deck, which counts hidden slides too. */
export function Presentation({ draft, from }: { draft: Draft; from: number }): ReactNode {
  const navigate = useNavigate();
  // Nothing saved elsewhere may change the slides in the middle of a talk.
  const [story] = useState(() => storyOf(draft.deck));
  const { data: shown, error } = useQuery({ ...read("presented", story), staleTime: "static" });
  if (error || shown?.slides.length === 0) {
    return (
      <Notice title="This story cannot be presented">
        <p role="alert">
          {error ? messageOf(error) : "It has no slide to show. Add one, or show a hidden one."}
        </p>
        <Link className="button" to={storyRoute(draft.id)} replace>
          Edit the story
        </Link>
      </Notice>
    );
  }
  if (!shown) return <Loading />;

  const places = story.slides.flatMap(({ hidden }, place) => (hidden ? [] : [place]));
  const close = (place: number): unknown => {
    draft.show(places[place] ?? from);
    return navigate(storyRoute(draft.id), { replace: true });
  };
  const openSource = async (source: Source, place: number): Promise<void> => {
    // Back then finds the talk where it stopped.
    await navigate(storyRoute(draft.id, (places[place] ?? from) + 1), { replace: true });
    await navigate(sourceRoute(source));
  };
  const start = places.filter((place) => place < from).length;
  return <FullScreenPlayer story={shown} start={start} onClose={close} onOpenSource={openSource} />;
}

function FullScreenPlayer(props: ComponentProps<typeof Player>): ReactNode {
  useFullScreen();
  return <Player {...props} />;
}
