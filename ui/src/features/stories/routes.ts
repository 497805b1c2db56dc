import type { Source } from "../../api/bindings";
import { address, runRoute } from "../routes";

export const storiesRoute = "/stories";

/** With `present`, the player is open at that slide, counted from 1. */
export const storyRoute = (id: string, present?: number): string => address(`/stories/${id}`, { present });

export const replayRoute = (...runs: string[]): string => `/replay/${runs.map(encodeURIComponent).join("/")}`;

export const sourceRoute = ({ run, step, span }: Source): string => runRoute(run, span ?? step);
