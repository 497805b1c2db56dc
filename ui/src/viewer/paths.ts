/** Addresses inside a run. A section of the transcript is the task, an outline row, or the ending. */

import type { Place } from "../api/bindings";

export const TASK = "task";
export const END = "end";

export const isPath = (section: string): boolean => /^\d+(\.\d+)*$/.test(section);

export const isStep = (path: string): boolean => isPath(path) && path.split(".").length % 2 === 1;

export const parentOf = (path: string): string => path.split(".").slice(0, -1).join(".");

export const lastNumber = (path: string): number => Number(path.split(".").pop());

export const siblingOf = (path: string, number: number): string => path.replace(/\d+$/, String(number));

export const isWithin = (path: string, ancestor: string): boolean =>
  path === ancestor || path.startsWith(`${ancestor}.`);

export const pathName = (path: string): string => `${isStep(path) ? "step" : "sub-call"} ${path}`;

export const placeKey = ({ step, field, index }: Place): string => `${step ?? ""}/${field}/${index}`;

/** The sub-call whose prompt or reply this is. */
export const callOf = ({ step, field, index }: Place): string | null =>
  field === "call_prompt" || field === "call_reply" ? `${step}.${index + 1}` : null;

export const sectionOf = ({ step, field }: Place): string =>
  step ?? (field === "answer" || field === "expected" ? END : TASK);

/** A plain sub-call has no section of its own, and stands in its step's. */
export function nearestSection(sections: string[], at: string): string {
  for (let path = at; path; path = parentOf(path)) if (sections.includes(path)) return path;
  return TASK;
}
