import { createContext } from "react";
import type { Segment, Source } from "../../api/bindings";

export interface SlideActions {
  onOpenSource?: (source: Source) => void;
  /** Puts `next` in the place of `part`, which is the slide or any object within it. */
  onReplace?: (part: object, next: object) => void;
  /** A text as the audience sees it, with what is hidden blanked. */
  asShown?: <Text extends string | Segment[]>(text: Text) => Text;
}

export const SlideContext = createContext<SlideActions>({});
