import { type ReactNode, useState } from "react";
import { Dialog } from "../../kit/Dialog";
import { Counts, type HabitProps } from "./HabitTables";

/** A button that opens every habit's counts and test. */
export function AllHabits({ title, ...props }: HabitProps & { title: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button className="link" onClick={() => setOpen(true)}>
        All habits
      </button>
      {isOpen && (
        <Dialog title={title} width={680} onClose={() => setOpen(false)}>
          <p className="muted">
            The counts are of the runs whose logs can show the habit. The test compares only runs of the same
            sample, and allows for the number of habits. {props.comparison.summary}
          </p>
          <div className="dialog-body" tabIndex={0}>
            <Counts {...props} heading="Habit" rows={props.comparison.habits} hasCalls hasTests />
          </div>
        </Dialog>
      )}
    </>
  );
}
