import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Comparison, HabitComparison, Setbacks } from "../../api/bindings";
import { read } from "../../api/queries";
import { percent } from "../../viewer/amounts";
import { counted, joined, whole } from "../../viewer/format";
import { AllHabits } from "./AllHabits";
import { HabitLink } from "./HabitTables";
import { ReviewRow } from "./ReviewRow";

const MOST_HABITS = 3;

/** Why each side of a comparison did worse where it did, and what the two do differently. */
export function Reasons({ a, b, comparison }: { a: string; b: string; comparison: Comparison }): ReactNode {
  const { data: reasons } = useQuery(read("comparisonReasons", a, b));
  if (!reasons) return null;
  const { broke, fixed, habits } = reasons;
  const unit =
    comparison.scored_samples < comparison.broke + comparison.fixed + comparison.same ? "pair" : "sample";
  const worse = (side: string, pairs: number): string => `Why ${side} did worse on ${counted(pairs, unit)}`;
  const hasBroken = broke.pairs === comparison.broke && !comparison.repeats;
  return (
    <dl className="reasons">
      <Causes title={hasBroken ? `Why ${whole(broke.pairs)} broke` : worse("B", broke.pairs)} {...broke} />
      <Causes title={worse("A", fixed.pairs)} {...fixed} />
      <Habits comparison={habits} />
    </dl>
  );
}

function Causes({ title, pairs, note, failures }: { title: string } & Setbacks): ReactNode {
  const { wrong, causes, unexplained, without_steps, basis } = failures;
  if (wrong === 0) return null;
  return (
    <>
      <dt>{title}</dt>
      <dd>
        {[...causes, unexplained].map(
          (row) =>
            row.count > 0 && (
              <span key={row.code ?? ""} title={row.description}>
                <ReviewRow row={row} /> <b>{whole(row.count)}</b>
                {row === unexplained && without_steps === row.count && (
                  <span className="muted"> (no steps logged)</span>
                )}
              </span>
            ),
        )}
        <span className="small muted">
          {joined(note, wrong !== pairs && counted(wrong, "wrong run"), basis)}
        </span>
      </dd>
    </>
  );
}

function Habits({ comparison }: { comparison: HabitComparison }): ReactNode {
  if (comparison.habits.length === 0) return null;
  const differing = comparison.habits.filter(({ differs }) => differs);
  return (
    <>
      <dt>Habits, A → B</dt>
      <dd>
        {differing.slice(0, MOST_HABITS).map((row) => (
          <span key={row.name}>
            <HabitLink row={row} comparison={comparison} />{" "}
            <b>{row.shares?.map((share) => percent(share, 0)).join(" → ")}</b>
          </span>
        ))}
        <span className="small muted">
          {differing.length > MOST_HABITS
            ? `And ${differing.length - MOST_HABITS} more.`
            : comparison.summary}{" "}
          <AllHabits title="What the sides do differently" comparison={comparison} names={["A", "B"]} />
        </span>
      </dd>
    </>
  );
}
