import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useRef } from "react";
import { commands, type FigureKind, type FigureRequest } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { readWith, refetchFailed } from "../../api/queries";
import { Loading } from "../../kit/Notice";
import { useSettled } from "../../kit/useSettled";
import { useWidth } from "../../kit/useWidth";
import { FIGURES } from "./kinds";
import { Plot } from "./Plot";
import { SaveMenu } from "./SaveMenu";
import { useLook } from "./useLook";

const LARGE_ZOOM = 1.15;

interface Props {
  kind: FigureKind;
  query: string;
  /** With a height, it is drawn to fit its box. Without, it takes the shape that it is saved in. */
  height?: number;
}

export function Figure({ kind, query, height }: Props): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const measured = useWidth(box);
  const width = useSettled(measured) || measured;
  const request: FigureRequest = { kind, query, look: useLook(), size: height ? [width, height] : null };
  const { data: figure, error } = useQuery({
    ...readWith(kind === "failures" ? ["figure", "failures"] : ["figure"], [request], () =>
      commands.figure(request),
    ),
    enabled: width > 0,
    placeholderData: keepPreviousData,
  });
  const title = figure?.title ?? FIGURES[kind].name;
  return (
    <figure className="figure stack" data-kind={kind}>
      <figcaption className="row">
        <h2 className="grow">{title}</h2>
        {figure && !error && <SaveMenu kind={kind} query={query} title={title} />}
      </figcaption>
      <div ref={box} style={{ minHeight: figure || error ? 0 : (height ?? 340) }}>
        {error ? (
          <NoFigure kind={kind} error={error} />
        ) : figure ? (
          <Plot figure={figure} mostZoom={height ? 1 : LARGE_ZOOM} />
        ) : (
          <Loading />
        )}
      </div>
      {figure && !error && figure.notes.length > 0 && (
        <p className="small muted wrap">{figure.notes.join(" ")}</p>
      )}
    </figure>
  );
}

function NoFigure({ kind, error }: { kind: FigureKind; error: Error }): ReactNode {
  const lacksData = "code" in error && error.code === "not_found";
  return (
    <p className="muted wrap" role={lacksData ? undefined : "alert"}>
      {messageOf(error)}{" "}
      {lacksData ? (
        FIGURES[kind].remedy
      ) : (
        <button className="link" onClick={refetchFailed}>
          Try again
        </button>
      )}
    </p>
  );
}
