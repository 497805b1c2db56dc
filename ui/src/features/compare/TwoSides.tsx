import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { create } from "zustand";
import type { PairKind } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { read } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Loading, Notice } from "../../kit/Notice";
import { whole } from "../../viewer/format";
import { Reasons } from "../failures/Reasons";
import { Caveats } from "./Caveats";
import { DifferencePlot } from "./DifferencePlot";
import { PairTable } from "./PairTable";
import { SettingDifferences } from "./SettingDifferences";
import { SidesTable } from "./SidesTable";

/** Outside the screen, so that the choice outlasts a visit to a diff. */
const useShowsFigures = create<boolean>(() => true);
const toggleFigures = (): void => useShowsFigures.setState((shows) => !shows);

export function TwoSides(list: { a: string; b: string; only: PairKind | null }): ReactNode {
  const { data: comparison, error } = useQuery(read("comparison", list.a, list.b));
  const showsFigures = useShowsFigures();
  const toggleName = `${showsFigures ? "Hide" : "Show"} the figures`;
  useActions([{ title: toggleName, keys: ["F"], run: toggleFigures }]);

  if (!comparison && !error) return <Loading />;
  if (error || !comparison || comparison.a.runs === 0 || comparison.b.runs === 0) {
    return (
      <Notice title={error ? "These sides could not be compared" : "A side has no runs"}>
        <p role="alert">{error ? messageOf(error) : comparison?.headline}</p>
        <p>
          Press <kbd>A</kbd> or <kbd>B</kbd> to choose another condition or query.
        </p>
      </Notice>
    );
  }
  const { a, b, test, both_right, both_wrong } = comparison;
  return (
    <>
      <div className="screen-head">
        <h1 className="wrap">{comparison.headline}</h1>
        <p className="compare-summary wrap">{comparison.summary}</p>
      </div>
      <Reasons a={list.a} b={list.b} comparison={comparison} />
      <div className="compare-figures" hidden={!showsFigures}>
        <section tabIndex={0}>
          <h2>Difference in score</h2>
          {test ? (
            <DifferencePlot test={test} />
          ) : (
            <p className="muted">There are too few scores to measure one.</p>
          )}
          <SettingDifferences differences={comparison.differences} />
        </section>
        <section tabIndex={0}>
          <SidesTable a={a} b={b} queries={list} />
        </section>
        <Caveats comparison={comparison} />
      </div>
      <PairTable
        list={list}
        counts={{ ...comparison, unpaired: comparison.unpaired_runs }}
        sides={[a, b]}
        isOneSample={!!comparison.repeats}
      >
        <span className="small muted clip grow">
          {comparison.same > 0 &&
            !comparison.repeats &&
            `Same: ${whole(both_right)} both right, ${whole(both_wrong)} neither right`}
        </span>
        <button className="quiet" onClick={toggleFigures}>
          {toggleName} <kbd>F</kbd>
        </button>
      </PairTable>
    </>
  );
}
