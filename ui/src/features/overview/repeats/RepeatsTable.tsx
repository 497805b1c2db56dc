import type { ReactNode } from "react";
import { Link } from "react-router";
import type { ConditionRepeats, Repeats, Share } from "../../../api/bindings";
import { interval, percent, points } from "../../../viewer/amounts";
import { Fold } from "../../../viewer/Fold";
import { counted, lostTo, UNKNOWN, whole } from "../../../viewer/format";
import { runsRoute } from "../../routes";
import { ConditionDot } from "../ConditionDot";

interface Measure {
  name: string;
  meaning: string;
  /** The figure, and a smaller line under it. */
  of: (repeats: Repeats) => [string, (string | null | undefined)?];
}

const outOf = (share: Share | null) => share && `${whole(share.count)} of ${whole(share.of)}`;
const deviation = (sd: number | null): string => (sd === null ? UNKNOWN : points(sd));

function measures(k: number, threshold: number): Measure[] {
  const atK = ({ by_k }: Repeats) => by_k.find((at) => at.k === k);
  return [
    {
      name: "Mean",
      meaning: "The mean score, with its 95% interval over samples",
      of: ({ score }) => [percent(score.mean), score.interval && interval(score.interval)],
    },
    {
      name: "SD",
      meaning: "The standard deviation in points, between repeats of one sample and between samples",
      of: ({ within_sd, score, samples }) => [
        deviation(within_sd),
        samples > 1 ? `${deviation(score.sd)} across` : null,
      ],
    },
    {
      name: "Flip rate",
      meaning: "The chance that, of two attempts, one is right and one wrong; and the samples that flipped",
      of: ({ flip_rate, flipped }) => [percent(flip_rate), outOf(flipped)],
    },
    {
      name: "Failures",
      meaning: `Runs that scored ${threshold} or less`,
      of: ({ failure }) => [percent(failure?.rate), outOf(failure)],
    },
    {
      name: `pass@${k}`,
      meaning: `The chance that at least one of ${counted(k, "attempt")} is right, with its 95% interval`,
      of: (it) => [percent(atK(it)?.pass), atK(it)?.pass_interval && interval(atK(it)?.pass_interval)],
    },
    {
      name: `Best of ${k}`,
      meaning: `The expected best score of ${counted(k, "attempt")}, and the samples that it and pass@k rest on`,
      of: (it) => [percent(atK(it)?.best), atK(it) && counted(atK(it)?.samples ?? 0, "sample")],
    },
    {
      name: "Majority vote",
      meaning: "The score if each sample's most common answer were taken",
      of: ({ majority_score }) => [percent(majority_score)],
    },
    {
      name: "Agreement",
      meaning: "The share of attempts that give their sample's most common answer",
      of: ({ agreement }) => [percent(agreement)],
    },
    {
      name: "Agree, wrong",
      meaning: "Samples where most attempts give one answer, and it is wrong",
      of: ({ wrong_agreement }) => [percent(wrong_agreement?.rate), outOf(wrong_agreement)],
    },
  ];
}

interface Props {
  conditions: ConditionRepeats[];
  k: number;
  threshold: number;
}

export function RepeatsTable({ conditions, k, threshold }: Props): ReactNode {
  const columns = measures(k, threshold);
  return (
    <>
      <table className="repeats-table">
        <thead>
          <tr>
            <th>Condition</th>
            {columns.map(({ name, meaning }) => (
              <th key={name} className="number" title={meaning}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {conditions.map(({ condition, query, repeats, lost }) => (
            <tr key={condition.id}>
              <th scope="row">
                <div className="row">
                  <ConditionDot colour={condition.colour} />
                  <span className="wrap">{condition.title}</span>
                </div>
                <Link className="link small" to={runsRoute(query)}>
                  {counted(repeats.runs, "run")} of {counted(repeats.samples, "sample")}
                </Link>
                {lostTo(lost) && <div className="small muted">Lost: {lostTo(lost)}</div>}
              </th>
              {columns.map(({ name, of }) => {
                const [figure, detail] = of(repeats);
                return (
                  <td key={name} className="number">
                    {figure}
                    <div className="small muted">{detail}</div>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <Fold title="What the columns mean">
        <dl className="measures small">
          {columns.map(({ name, meaning }) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd className="muted">{meaning}</dd>
            </div>
          ))}
        </dl>
      </Fold>
    </>
  );
}
