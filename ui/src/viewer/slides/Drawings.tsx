import { type ReactNode, use, useLayoutEffect, useRef } from "react";
import type { FigureDrawings } from "../../api/bindings";
import { SlideContext } from "./context";

/** Every drawing is in the page, so that the stylesheet can follow the screen, the theme and the printer. */
export function Drawings({ drawings }: { drawings: FigureDrawings | null }): ReactNode {
  const { asShown = (svg: string) => svg } = use(SlideContext);
  if (!drawings) return <p className="slide-caption">This figure could not be drawn.</p>;
  return (["wide", "narrow"] as const).map((shape) => (
    <div key={shape} className={`slide-figure is-${shape}`}>
      <Drawing look="light" svg={asShown(drawings[shape][0])} />
      <Drawing look="dark" svg={asShown(drawings[shape][1])} />
    </div>
  ));
}

/** The only markup on a slide: Fathom drew it, and escaped its labels. */
function Drawing({ look, svg }: { look: string; svg: string }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  }, [svg]);
  return <div ref={box} className={`for-${look}`} />;
}
