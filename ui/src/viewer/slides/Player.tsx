import {
  ChevronDown,
  ChevronLeft,
  ChevronRight,
  type LucideIcon,
  Maximize,
  NotebookText,
  X,
} from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Source, Story } from "../../api/bindings";
import { SlideView } from "./SlideView";
import { useScrolling } from "./useScrolling";
import { useTurning } from "./useTurning";

interface Props {
  story: Story;
  /** A place among the slides that are not hidden. */
  start?: number;
  /** Both are told the place of the slide that was showing. */
  onClose?: (place: number) => void;
  onOpenSource?: (source: Source, place: number) => void;
}

/** These first scroll through a slide that is too long for the screen, as a tap does. */
const ADVANCES: Record<string, number> = { ArrowDown: 1, PageDown: 1, " ": 1, ArrowUp: -1, PageUp: -1 };
const TURNS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1, Home: -Infinity, End: Infinity };

export function Player({ story, start = 0, onClose, onOpenSource }: Props): ReactNode {
  const slides = story.slides.filter(({ hidden }) => !hidden);
  const within = (place: number): number => Math.max(0, Math.min(place, slides.length - 1));
  const [wanted, setWanted] = useState(start);
  const [showsNotes, setShowsNotes] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  const screen = useRef<HTMLDivElement>(null);
  const place = within(wanted);
  const slide = slides[place];
  const hasNotes = slides.some(({ notes }) => notes);
  const canClose = !!onClose;
  // Whoever opens and closes the player also sizes its window.
  const offersFullScreen = !canClose && document.fullscreenEnabled;

  const turn = (by: number): void => setWanted((from) => within(within(from) + by));
  const { hasMoreBelow, scroll } = useScrolling(screen, place);
  const advance = (by: number): void => void (scroll(by) || turn(by));
  const turning = useTurning(advance, turn);
  const toggleNotes = (): void => setShowsNotes(hasNotes && !showsNotes);
  const close = (): void => onClose?.(place);
  function toggleFullScreen(): void {
    if (document.fullscreenElement) void document.exitFullscreen();
    else if (offersFullScreen) void screen.current?.requestFullscreen();
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === " " && target instanceof HTMLButtonElement) return;
    const by = key === " " && event.shiftKey ? -1 : (ADVANCES[key] ?? TURNS[key]);
    const action = { n: toggleNotes, f: toggleFullScreen, escape: close }[key.toLowerCase()];
    if (!by && !action) return;
    event.preventDefault();
    if (!by) action?.();
    else if (key in ADVANCES) advance(by);
    else turn(by);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener("keydown", listener, true);
    return () => removeEventListener("keydown", listener, true);
  }, []);
  useLayoutEffect(() => {
    const element = dialog.current;
    // A phone's Back button closes a modal dialog, which would leave an exported page blank.
    if (canClose) element?.showModal();
    else element?.show();
    screen.current?.focus();
    return () => element?.close();
  }, [canClose]);

  return (
    // The stated role turns the app's own keys off.
    <dialog ref={dialog} className="player" role="dialog" aria-label={story.title}>
      <div ref={screen} className="player-screen" tabIndex={-1}>
        <div className="player-stage" {...turning}>
          {slide ? (
            <SlideView
              key={place}
              slide={slide}
              onOpenSource={onOpenSource && ((source) => onOpenSource(source, place))}
              isPresented
            />
          ) : (
            <p className="player-empty">This story has no slides to show.</p>
          )}
        </div>
        {showsNotes && (
          <aside className="player-notes" aria-label="Speaker notes">
            {slide?.notes || <span className="muted">This slide has no notes.</span>}
          </aside>
        )}
        {/* A click leaves the focus where it is, or Space would repeat the click. */}
        <nav className="player-bar" aria-label="Slides" onMouseDown={(event) => event.preventDefault()}>
          <Tool Icon={ChevronLeft} label="Previous slide" keys="←" onClick={() => turn(-1)} />
          <span className="player-place" role="status">
            {Math.min(place + 1, slides.length)} of {slides.length}
          </span>
          <Tool Icon={ChevronRight} label="Next slide" keys="→" onClick={() => turn(1)} />
          <span className="grow" />
          {hasMoreBelow && (
            <button className="player-more" onClick={() => advance(1)}>
              More below <ChevronDown />
            </button>
          )}
          {hasNotes && <Tool Icon={NotebookText} label="Speaker notes" keys="N" onClick={toggleNotes} />}
          {offersFullScreen && (
            <Tool Icon={Maximize} label="Full screen" keys="F" onClick={toggleFullScreen} />
          )}
          {onClose && <Tool Icon={X} label="Close" keys="Esc" onClick={close} />}
          <i style={{ width: `${(100 * (place + 1)) / (slides.length || 1)}%` }} />
        </nav>
      </div>
    </dialog>
  );
}

interface ToolProps {
  Icon: LucideIcon;
  label: string;
  keys: string;
  onClick: () => void;
}

function Tool({ Icon, label, keys, onClick }: ToolProps): ReactNode {
  return (
    <button className="icon-button" aria-label={label} title={`${label} (${keys})`} onClick={onClick}>
      <Icon />
    </button>
  );
}
