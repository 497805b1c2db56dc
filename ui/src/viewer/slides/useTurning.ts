import { type DOMAttributes, useRef } from "react";

/** In pixels. */
const LEAST_SWIPE = 50;
/** A click in this share of the width, from the left, goes back. */
const BACK_ZONE = 0.25;

const isControl = (target: EventTarget): boolean =>
  target instanceof Element && !!target.closest("button, input, .replay-controls");

/** A click or a tap advances, and a swipe turns the slide. */
export function useTurning(
  advance: (by: number) => void,
  turn: (by: number) => void,
): DOMAttributes<HTMLElement> {
  const touched = useRef<{ clientX: number; clientY: number }>(undefined);
  return {
    onClick({ target, clientX }) {
      if (isControl(target) || getSelection()?.type === "Range") return;
      advance(clientX < innerWidth * BACK_ZONE ? -1 : 1);
    },
    onTouchStart({ target, touches }) {
      // A zoomed page is being panned.
      const isSwipe = touches.length === 1 && !isControl(target) && (visualViewport?.scale ?? 1) < 1.05;
      touched.current = isSwipe ? touches[0] : undefined;
    },
    onTouchEnd({ changedTouches }) {
      const [from, to] = [touched.current, changedTouches[0]];
      if (!from || !to) return;
      const [across, down] = [to.clientX - from.clientX, to.clientY - from.clientY];
      if (Math.abs(across) > Math.max(LEAST_SWIPE, 1.5 * Math.abs(down))) turn(-Math.sign(across));
    },
  };
}
