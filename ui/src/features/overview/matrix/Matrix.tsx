import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Columns } from "../../../api/bindings";
import { Segmented } from "../../../kit/Segmented";
import { useWidth } from "../../../kit/useWidth";
import { HabitsPanel } from "../../failures/HabitsPanel";
import { WhyFailed } from "../../failures/WhyFailed";
import { DemoGuide } from "../../import/DemoGuide";
import { ConditionsTable } from "../conditions/ConditionsTable";
import type { MatrixOutline } from "../queries";
import { type Filter, FILTERS } from "./filters";
import { Groups } from "./Groups";
import { identityOf, placeOf } from "./place";
import { SideFigures } from "./SideFigures";

interface Props {
  outline: MatrixOutline;
  filters: Filter[];
  /** The filter that was asked for, which `outline` may not show yet. */
  only: Columns | null;
  onFilter: (only: Columns | null) => void;
}

export function Matrix({ outline, filters, only, onFilter }: Props): ReactNode {
  const { scope } = outline;
  const scroller = useRef<HTMLDivElement>(null);
  const body = useRef<HTMLDivElement>(null);
  const width = useWidth(body);
  const isMeasured = width > 0;
  const place = useMemo(() => placeOf(scope), [scope]);
  const [group, enterGroup] = useState<number | null>(null);
  useLayoutEffect(() => {
    if (isMeasured && place.top !== null) scroller.current?.scrollTo({ top: place.top });
  }, [place, isMeasured]);
  useEffect(() => {
    if (isMeasured) place.top = scroller.current?.scrollTop ?? 0;
  }, [place, isMeasured]);

  return (
    <div
      ref={scroller}
      className="overview-body matrix-body"
      onScroll={({ currentTarget }) => (place.top = currentTarget.scrollTop)}
    >
      <WhyFailed query={scope.query} />
      <div className="matrix">
        <ConditionsTable query={scope.query} />
        <HabitsPanel query={scope.query} />
        <div className="matrix-head row">
          <h2 className="grow">Every sample under every condition</h2>
          <Segmented
            label="Samples to show"
            value={only}
            options={filters.map((filter) => [filter.only, filter.name])}
            onChange={onFilter}
          />
        </div>
        <div className="matrix-frame">
          <div ref={body}>
            {outline.groups.length === 0 ? (
              <p className="muted matrix-none">
                {FILTERS.find((filter) => filter.only === scope.only)?.none}{" "}
                <button className="link" onClick={() => onFilter(null)}>
                  Show all samples
                </button>
              </p>
            ) : (
              isMeasured && (
                <Groups
                  key={identityOf(scope)}
                  outline={outline}
                  width={width}
                  place={place}
                  onEnter={enterGroup}
                />
              )
            )}
          </div>
        </div>
        <DemoGuide groups={outline.groups} />
      </div>
      <SideFigures query={scope.query} group={group} />
    </div>
  );
}
