import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Link } from "react-router";
import type { FigureView } from "../../api/bindings";
import { Tip } from "../../kit/Tip";
import { runsRoute } from "../routes";

const share = (part: number, whole: number): string => `${(100 * part) / whole}%`;

/** The backend's drawing, with a link over each mark. It fills its box, up to `mostZoom` times its own size. */
export function Plot({ figure, mostZoom }: { figure: FigureView; mostZoom: number }): ReactNode {
  const { svg, width, height, areas } = figure.drawing;
  const canvas = useRef<HTMLDivElement>(null);
  const [pointed, point] = useState<number | null>(null);
  // Inline, as an image could not use the window's typeface. The backend has escaped all text in it.
  useLayoutEffect(() => {
    canvas.current?.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  }, [svg]);
  return (
    <div className="plot" style={{ maxWidth: width * mostZoom, aspectRatio: width / height }}>
      <div ref={canvas} role="img" aria-label={figure.title} />
      {areas.map((area, index) => (
        <Link
          key={index}
          to={runsRoute(figure.queries[area.mark])}
          aria-label={area.text}
          // A line has an area for each point, and is one stop for the keyboard.
          tabIndex={areas[index - 1]?.mark === area.mark ? -1 : undefined}
          style={{
            left: share(area.x, width),
            top: share(area.y, height),
            width: share(area.width, width),
            height: share(area.height, height),
          }}
          onMouseEnter={() => point(index)}
          onMouseLeave={() => point(null)}
          onFocus={() => point(index)}
          onBlur={() => point(null)}
        >
          {pointed === index && <Tip>{area.text}</Tip>}
        </Link>
      ))}
    </div>
  );
}
