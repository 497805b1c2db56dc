import { useQuery } from "@tanstack/react-query";
import { memo, type ReactNode } from "react";
import { commands, type Slide } from "../../api/bindings";
import { SlideView } from "../../viewer/slides/SlideView";

export const Thumbnail = memo(function Thumbnail({ slide }: { slide: Slide | undefined }): ReactNode {
  return (
    <div className="story-thumbnail">
      <div inert>{slide && <SlideView slide={slide} />}</div>
    </div>
  );
});

/** The first slide that an audience sees. */
export function Cover({ id }: { id: string }): ReactNode {
  const { data } = useQuery({
    queryKey: [["story", "presented"], id],
    queryFn: async () => {
      const { story } = await commands.story(id);
      return commands.presented({
        ...story,
        slides: story.slides.filter(({ hidden }) => !hidden).slice(0, 1),
      });
    },
  });
  return <Thumbnail slide={data?.slides[0]} />;
}
