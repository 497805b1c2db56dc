import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate, useSearchParams } from "react-router";
import type { ConditionRepeats } from "../../../api/bindings";
import { Failure, Loading } from "../../../kit/Notice";
import { counted, whole } from "../../../viewer/format";
import { Figure } from "../../figures/Figure";
import { address } from "../../routes";
import { repeatsQuery } from "../queries";
import { useKeptScroll } from "../useKeptScroll";
import { NoRepeats } from "./NoRepeats";
import { NumberField } from "./NumberField";
import { RepeatsTable } from "./RepeatsTable";
import { Unsteady } from "./Unsteady";

/** As on the command line. */
const USUAL_THRESHOLD = 0.1;

function numberIn(parameters: URLSearchParams, name: string, least: number, most: number): number | null {
  const value = Number(parameters.get(name) ?? NaN);
  return value >= least && value <= most ? value : null;
}

export function RepeatsView({ query }: { query: string }): ReactNode {
  const [parameters] = useSearchParams();
  const threshold = numberIn(parameters, "threshold", 0, 1) ?? USUAL_THRESHOLD;
  const { data, error } = useQuery(repeatsQuery(query, threshold));
  if (error) return <Failure title="The repeats could not be summed up" error={error} />;
  if (!data) return <Loading />;
  if (data.length === 0) return <NoRepeats query={query} />;
  return <Report query={query} threshold={threshold} conditions={data} />;
}

interface Props {
  query: string;
  threshold: number;
  conditions: ConditionRepeats[];
}

function Report({ query, threshold, conditions }: Props): ReactNode {
  const navigate = useNavigate();
  const [parameters] = useSearchParams();
  const attempts = conditions.map(({ repeats }) => repeats.by_k.at(-1)?.k ?? 1);
  const mostK = Math.max(...attempts);
  // Unless the user chooses, the largest k that every condition has.
  const k = numberIn(parameters, "k", 1, mostK) ?? Math.min(...attempts);
  const change = (changed: { threshold: number } | { k: number }): void =>
    void navigate(address("/overview/repeats", { q: query, threshold, k, ...changed }), { replace: true });
  const sum = (count: (it: ConditionRepeats) => number | undefined): number =>
    conditions.reduce((total, it) => total + (count(it) ?? 0), 0);
  const [flipped, repeated] = [
    sum((it) => it.repeats.flipped?.count),
    sum((it) => it.repeats.repeated_samples),
  ];
  return (
    <div className="overview-body repeats" {...useKeptScroll(`repeats ${query}`)}>
      <section className="panel stack">
        <div className="row repeats-head">
          <h2 className="grow">
            The repeats of a sample were part right and part wrong in {whole(flipped)} of{" "}
            {counted(repeated, "case")}
          </h2>
          <label className="row muted">
            Failure is a score up to
            <NumberField
              name="threshold"
              value={threshold}
              min={0}
              max={1}
              step="any"
              onChange={(threshold) => change({ threshold })}
            />
          </label>
          <label className="row muted">
            Attempts (k)
            <NumberField name="k" value={k} min={1} max={mostK} step={1} onChange={(k) => change({ k })} />
          </label>
        </div>
        <RepeatsTable conditions={conditions} k={k} threshold={threshold} />
        {conditions.map(
          ({ condition, notes }) =>
            notes.length > 0 && (
              <p key={condition.id} className="small muted wrap">
                {condition.title}: {notes.join(" ")}
              </p>
            ),
        )}
      </section>
      <div className="figure-grid">
        {(["spread", "pass-at-k"] as const).map((kind) => (
          <div key={kind} className="panel">
            <Figure kind={kind} query={query} />
          </div>
        ))}
      </div>
      <section className="panel stack">
        <h2>The least steady samples</h2>
        <div className="unsteady-grid">
          {conditions.map((it) => (
            <Unsteady key={it.condition.id} of={it} />
          ))}
        </div>
      </section>
    </div>
  );
}
