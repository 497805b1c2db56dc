import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { commands, type Queue } from "../../api/bindings";
import { report } from "../../api/errors";
import { sync } from "../../api/events";
import { holdKeysFor } from "../../kit/typeahead";
import { whole } from "../../viewer/format";
import { editsSaved, inTurn, useSequence } from "../label/edits";
import { queueEndRoute, queueRoute } from "../routes";
import { preload } from "./queries";

export interface Moves {
  isMoving: boolean;
  to: (position: number) => void;
  next: () => void;
  back: () => void;
}

/**
 * Moving through a queue from `position`, which is null at its end. `run` is the run that stands there.
 * A move does not wait for the edits before it, and the keys after it wait for the next run to show.
 */
export function useMoves({ number, total }: Queue, position: number | null, run: string | undefined): Moves {
  const navigate = useNavigate();
  const [isMoving, setMoving] = useState(false);
  const trail = useRef<number[]>([]);
  const seen = useRef(new Map<string, number>());
  const isOpen = useRef(false);

  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);
  useLayoutEffect(() => {
    if (position === null || !run) return;
    seen.current.set(run, position);
    // In turn, so that the place is on disk before any label that is confirmed there.
    void inTurn(async () => {
      await commands.moveQueue(number, position);
      await sync();
    });
    commands
      .nextInQueue(number, position)
      .then((next) => (next === null ? undefined : preload(number, next)), report);
  }, [number, position, run]);

  const show = async (wanted: number | null): Promise<void> => {
    if (wanted !== null) await preload(number, wanted);
    if (!isOpen.current) return;
    const route = wanted === null ? queueEndRoute(number) : queueRoute(number, wanted);
    await navigate(route, { replace: true, flushSync: true });
  };
  const move = (work: Promise<void>): void => {
    setMoving(true);
    holdKeysFor(work.catch(report).finally(() => setMoving(false)));
  };
  const leaveFor = (wanted: number | null): Promise<void> => {
    if (position !== null) trail.current.push(position);
    return show(wanted);
  };
  const nextUnreviewed = async (): Promise<number | null> => {
    const after = position ?? total;
    const next = await commands.nextInQueue(number, after);
    if (next !== null && next > after) return next;
    // Going round meets runs whose edits may still be on their way.
    await editsSaved();
    return commands.nextInQueue(number, after);
  };
  useSequence({
    nameOf: (edited) => {
      const place = seen.current.get(edited);
      return place === undefined ? null : `Run ${whole(place + 1)}`;
    },
    show: async (undone) => {
      const place = seen.current.get(undone);
      if (place === undefined || place === position) return;
      if (trail.current.at(-1) === place) trail.current.pop();
      await show(place);
    },
  });
  return {
    isMoving,
    to: (wanted) => void (wanted >= 0 && wanted < total && move(leaveFor(wanted))),
    next: () => move(nextUnreviewed().then(leaveFor)),
    back: () => move(show(trail.current.pop() ?? Math.max((position ?? total) - 1, 0))),
  };
}
