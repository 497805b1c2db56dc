import { useCallback, useEffect, useRef, useState } from "react";
import { useLocation, useNavigate } from "react-router";
import type { Span } from "../../api/bindings";
import { sectionOf } from "../../viewer/paths";
import { addressAt, positionIn } from "../routes";

/** Each new object with `scrolls` set is a request to bring that place into view. */
export interface Position {
  at: string;
  focus: Span | null;
  scrolls: boolean;
  /** The section that the reader is in, if not that of `at`: a nested run's row stands in its step. */
  section?: string;
}

export type Go = (to: string | Span, scrolls?: boolean, section?: string) => void;

/** WebKit refuses more than a few history writes a second, which a held key would exceed. */
const WRITE_MILLISECONDS = 150;

/** The reader's place in a run, kept in the address so that back and forward return to it. */
export function usePosition(): [Position, Go] {
  const navigate = useNavigate();
  const location = useLocation();
  const { pathname } = location;
  const read = (): Position => ({ ...positionIn(new URLSearchParams(location.search)), scrolls: true });
  const [position, setPosition] = useState(read);
  const [seen, setSeen] = useState(location);
  const written = useRef<string>(null);
  if (seen !== location) {
    setSeen(location);
    if (location.pathname + location.search !== written.current || !location.state) setPosition(read());
  }

  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const go = useCallback<Go>(
    (to, scrolls = true, section) => {
      setPosition(
        typeof to === "string"
          ? { at: to, focus: null, scrolls, section }
          : { at: sectionOf(to.place), focus: { ...to }, scrolls },
      );
      clearTimeout(timer.current);
      timer.current = setTimeout(() => {
        written.current = addressAt(pathname, to);
        void navigate(written.current, { replace: true, state: "moved" });
      }, WRITE_MILLISECONDS);
    },
    [pathname, navigate],
  );
  return [position, go];
}
