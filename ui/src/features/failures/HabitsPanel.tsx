import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { HabitRow } from "../../api/bindings";
import { read } from "../../api/queries";
import { AllHabits } from "./AllHabits";
import { Counts, Differences, type HabitProps } from "./HabitTables";

const TITLE = "What wrong runs do differently";

const isOfSplitting = ({ name }: HabitRow): boolean => name.startsWith("split-");

/** It is left out where no wrong run has logged steps, which "Why runs failed" says. */
export function HabitsPanel({ query }: { query: string }): ReactNode {
  const { data: comparison } = useQuery(read("habits", query));
  if (!comparison?.habits.some(({ counts }) => counts[0].of > 0)) return null;
  const props: HabitProps = { comparison, names: ["Wrong", "Right"] };
  const shown = comparison.habits.filter((row) => row.is_always_shown);
  return (
    <section className="panel conditions-panel habits-panel" aria-label={TITLE}>
      <div className="row">
        <h2>{TITLE}</h2>
        <span className="muted grow">
          Between runs of the same sample, so that a hard sample is not taken for a habit
        </span>
      </div>
      <Differences {...props} />
      <p className="muted">
        {comparison.summary} <AllHabits title={TITLE} {...props} />
      </p>
      <div className="habit-tables">
        <Counts {...props} heading="Splitting the input, in all runs" rows={shown.filter(isOfSplitting)} />
        <Counts
          {...props}
          heading="Code and helpers, in all runs"
          rows={shown.filter((row) => !isOfSplitting(row))}
          hasCalls
        />
      </div>
    </section>
  );
}
