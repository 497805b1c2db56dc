import clsx from "clsx";
import type { ReactNode } from "react";
import type { OutputCut, TextSlice } from "../api/bindings";
import { Passage } from "./text/Passage";

interface Props {
  slice: TextSlice;
  cut: OutputCut | null;
  lines: number;
  hasFailed?: boolean;
}

/** What a cell printed. All of a last step's output goes unread, so one line says so and its text is not marked. */
export function Output({ slice, cut, lines, hasFailed = false }: Props): ReactNode {
  const isUnread = cut?.reason === "run_ended";
  return (
    <>
      <div className={clsx("box printed", hasFailed && "failed")}>
        <Passage slice={slice} lines={lines} cut={isUnread ? null : cut} />
      </div>
      {isUnread && <p className="aside">{cut.sentence}</p>}
    </>
  );
}
