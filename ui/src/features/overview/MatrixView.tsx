import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate, useSearchParams } from "react-router";
import type { Columns, Finding } from "../../api/bindings";
import { messageOf } from "../../api/errors";
import { read, refetchFailed } from "../../api/queries";
import { useActions } from "../../kit/actions";
import { Failure, Loading } from "../../kit/Notice";
import { address } from "../routes";
import { findingKey, Findings } from "./Findings";
import { FILTERS } from "./matrix/filters";
import { Legend } from "./matrix/Legend";
import { Matrix } from "./matrix/Matrix";
import { forgetPlace } from "./matrix/place";
import { matrixQuery } from "./queries";
import { useKeptFocus } from "./useKeptFocus";

/** The findings over the matrix. The address holds the selected finding and the filter. */
export function MatrixView({ query }: { query: string }): ReactNode {
  const navigate = useNavigate();
  const [parameters] = useSearchParams();
  const { data: findings, error: findingsError, isPending } = useQuery(read("findings", query));
  const selected = findings?.find((finding) => findingKey(findings, finding) === parameters.get("finding"));
  const scopeOf = (finding: Finding | undefined, only: Columns | null) => ({
    query,
    highlight: finding?.query ?? null,
    only: only === "highlighted" && !finding ? null : only,
  });
  const scope = scopeOf(selected, FILTERS.find(({ only }) => only === parameters.get("only"))?.only ?? null);
  const { data: matrix, error } = useQuery({
    ...matrixQuery(scope),
    enabled: !(isPending && parameters.has("finding")),
  });

  // They stand above the matrix, which would otherwise jump as they arrive.
  const panels = [useQuery(read("failures", query)), useQuery(read("habits", query))];
  const isReady = !!matrix && !panels.some((panel) => panel.isPending);

  const show = (finding: Finding | undefined, only: Columns | null): void => {
    const next = scopeOf(finding, only);
    forgetPlace(next);
    const key = finding && findings && findingKey(findings, finding);
    void navigate(address("/overview", { q: query, finding: key, only: next.only }), { replace: true });
  };
  // Another filter could hide the very cells that the finding is about.
  const select = (finding: Finding | undefined): void =>
    show(finding, !finding || scope.only === "highlighted" ? scope.only : null);
  const filters = FILTERS.filter(({ only }) => selected || only !== "highlighted");
  const nextFilter = filters[filters.findIndex(({ only }) => only === scope.only) + 1];
  useActions([
    !!findings?.length && {
      title: "Highlight the next finding",
      keys: ["F"],
      run: () => select(findings[selected ? findings.indexOf(selected) + 1 : 0]),
    },
    selected && { title: "Clear the highlight", keys: ["Esc"], run: () => select(undefined) },
    { keys: ["S"], run: () => show(selected, nextFilter?.only ?? null) },
    ...filters.map(({ name, only }) => ({
      title: `Show ${name.toLowerCase()} samples`,
      run: () => show(selected, only),
    })),
  ]);

  const focus = useKeptFocus(parameters.toString(), isReady && !isPending);
  if (error) return <Failure title="The matrix could not be shown" error={error} />;
  return (
    <div className="screen" {...focus}>
      {isPending && (
        <p className="findings loading" role="status">
          Looking for findings…
        </p>
      )}
      {findings && <Findings findings={findings} selected={selected} onSelect={select} />}
      {findingsError && (
        <p className="findings muted" role="alert">
          The findings could not be worked out. {messageOf(findingsError)}{" "}
          <button className="link" onClick={refetchFailed}>
            Try again
          </button>
        </p>
      )}
      {isReady ? (
        <Matrix outline={matrix} filters={filters} only={scope.only} onFilter={(it) => show(selected, it)} />
      ) : (
        <Loading />
      )}
      <Legend />
    </div>
  );
}
