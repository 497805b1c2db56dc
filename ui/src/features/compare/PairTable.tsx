import type { ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import type { PairKind, Side } from "../../api/bindings";
import { readWith } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { ListHead } from "../../kit/ListHead";
import { Notice } from "../../kit/Notice";
import { PagedList } from "../../kit/PagedList";
import { Segmented } from "../../kit/Segmented";
import { whole } from "../../viewer/format";
import { diffRoute, type PairList, pairListRoute, runRoute, runsRoute } from "../routes";
import { CHANGES } from "./changes";
import { PairCells } from "./PairCells";
import { identityOf, kindOf, loadPairs, PAIR_COMMANDS, type PairRow, withKind } from "./pairs";
import { SideName } from "./SidesTable";

const ALWAYS_OFFERED: PairKind[] = ["broke", "fixed", "same"];

interface Props {
  list: PairList;
  counts: Record<PairKind, number>;
  /** Without them, the pairs are of any two depths. */
  sides?: [Side, Side];
  /** The sides repeat one sample, so a count of the samples that broke would say little. */
  isOneSample?: boolean;
  /** Stands beside the filters. */
  children?: ReactNode;
}

export function PairTable({ list, counts, sides, isOneSample = false, children }: Props): ReactNode {
  const navigate = useNavigate();
  const kind = kindOf(list);
  const countOf = (kind: PairKind | null): number =>
    kind ? counts[kind] : counts.broke + counts.fixed + counts.same + counts.unscored;
  const kinds = Object.keys(CHANGES) as PairKind[];
  const tabs = [
    null,
    ...kinds.filter((tab) => tab === kind || (ALWAYS_OFFERED.includes(tab) ? !isOneSample : counts[tab] > 0)),
  ];
  const routeTo = (kind: PairKind | null): string => pairListRoute(withKind(list, kind));
  const show = (kind: PairKind | null): void => void navigate(routeTo(kind), { replace: true });
  useActions([
    {
      title: "Show the next kind of pair",
      keys: ["V"],
      run: () => show(tabs[tabs.indexOf(kind) + 1] ?? null),
    },
  ]);

  const sideNames = sides?.map((side, index) => (
    <SideName key={index} letter={index === 0 ? "A" : "B"} side={side} />
  )) ?? ["Lower depth", "Greater depth"];
  const open = ({ a, b }: PairRow, index: number): void => {
    const run = (a ?? b)?.run;
    if (a && b) void navigate(diffRoute(a.run.id, b.run.id, { ...list, index }));
    else if (run) void navigate(runRoute(run.id));
  };
  const listRuns = ({ a, b }: PairRow): unknown =>
    navigate(
      runsRoute([a, b].flatMap((side) => (side ? (side.query ?? `run:${side.run.id}`) : [])).join(" OR ")),
    );
  return (
    <>
      <div className="row pair-filters">
        <Segmented<PairKind | null>
          label="Change"
          value={kind}
          onChange={show}
          options={tabs.map((tab) => [
            tab,
            <>
              {tab ? CHANGES[tab].name : "All pairs"} <span className="muted">{whole(countOf(tab))}</span>
            </>,
          ])}
        />
        {children}
      </div>
      {countOf(kind) > 0 ? (
        <PagedList<PairRow>
          label="Pairs"
          identity={identityOf(list)}
          total={countOf(kind)}
          rowHeight={54}
          rowClass="pair-row"
          header={<ListHead rowClass="pair-row" names={["Change", "Sample", ...sideNames]} />}
          pageQuery={(page) =>
            readWith(PAIR_COMMANDS, ["rows", list, page], async () => (await loadPairs(list, page)).rows)
          }
          cells={(pair) => <PairCells pair={pair} />}
          onOpen={open}
          actions={[{ title: "List this pair's runs, repeats included", keys: ["R"], run: listRuns }]}
        />
      ) : countOf(null) > 0 ? (
        <Notice title="No pair of this kind">
          <Link className="button" replace to={routeTo(null)}>
            Show all pairs
          </Link>
        </Notice>
      ) : (
        <Notice title="No sample is on both sides">
          <p>If two runs are of one sample, open either and correct its pair.</p>
          <Link className="button" replace to={routeTo("unpaired")}>
            Show the unpaired runs
          </Link>
        </Notice>
      )}
    </>
  );
}
