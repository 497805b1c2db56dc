/** What a cell shows, says and opens. */

import type { Cell, MatrixCell } from "../../../api/bindings";
import { counted, joined, partialScore } from "../../../viewer/format";
import { diffRoute, runRoute, runsRoute } from "../../routes";

export type Tone = "right" | "wrong" | "partial" | "tied" | "unscored";

export function toneOf({ standing, right, score }: Cell): Tone {
  return standing === "wrong" && right === 0 && (score ?? 0) > 0 ? "partial" : standing;
}

/** Null where a tick or a cross says it all. */
export function textOf(cell: Cell): string | null {
  if (cell.score === null) return "?";
  if (cell.runs > 1) return `${cell.right}/${cell.scored}`;
  return toneOf(cell) === "partial" ? partialScore(cell.score).replace("0.", ".") : null;
}

export function verdictOf(cell: Cell): string {
  const { runs, scored, right, score } = cell;
  if (score === null) return runs > 1 ? `${counted(runs, "run")}, none scored` : "not scored";
  if (runs === 1) return toneOf(cell) === "partial" ? `scored ${partialScore(score)}` : cell.standing;
  return joined(
    `${right} of ${scored} right${cell.standing === "tied" ? ", a tie" : ""}`,
    Math.abs(score - right / scored) > 1e-9 && `mean score ${partialScore(score)}`,
    runs > scored && `${runs - scored} not scored`,
  );
}

export function destinationOf(cell: MatrixCell): { route: string; name: string } {
  if (cell.runs > 1) return { route: runsRoute(cell.query), name: `its ${counted(cell.runs, "run")}` };
  if (cell.baseline) return { route: diffRoute(cell.baseline.run, cell.run), name: "the diff" };
  return { route: runRoute(cell.run), name: "the run" };
}
