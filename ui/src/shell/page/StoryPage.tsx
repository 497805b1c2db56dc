import type { ReactNode } from "react";
import type { Story } from "../../api/bindings";
import { Player } from "../../viewer/slides/Player";
import { SlideView } from "../../viewer/slides/SlideView";

export function StoryPage({ story }: { story: Story }): ReactNode {
  return (
    <>
      <Player story={story} />
      {/* Laid out unseen, as a slide has to be measured before it can fit its sheet of paper. */}
      <div className="handout" inert>
        {story.slides.map((slide, index) => (
          <SlideView key={index} slide={slide} />
        ))}
      </div>
    </>
  );
}
