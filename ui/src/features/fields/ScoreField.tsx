/** Choosing one of the user's own fields as the score. */

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { FieldView } from "../../api/bindings";
import { report } from "../../api/errors";
import { read } from "../../api/queries";
import { percent } from "../../viewer/amounts";
import { counted } from "../../viewer/format";
import { correct, setUndone } from "../correct/correcting";
import { fieldsOf } from "./fields";

export function ScoreField({ query }: { query: string }): ReactNode {
  const { data: fields = [] } = useQuery(fieldsOf(query));
  const { data: corrections = [] } = useQuery(read("corrections"));
  const offered = fields.filter((field) => field.score_mean !== null);
  const chosen = corrections.find(({ amendment }) => amendment.kind === "score");
  if (offered.length === 0) return null;
  const use = ({ name }: FieldView): void =>
    void correct({ query, amendment: { kind: "score", field: name } }).catch(report);
  const isInUse = ({ name }: FieldView): boolean =>
    chosen?.query === null && chosen.amendment.kind === "score" && chosen.amendment.field === name;
  return (
    <section className="score-fields" aria-label="Fields that can be the score">
      <div className="row">
        <b>Use a field as the score{query && " of the runs that match"}</b>
        {chosen && (
          <>
            <span className="muted clip push">{chosen.summary}</span>
            <button className="link" onClick={() => setUndone(chosen.id, true)}>
              Undo
            </button>
          </>
        )}
      </div>
      <div className="row">
        {offered.map((field) => (
          <button
            key={field.name}
            className="button"
            aria-pressed={isInUse(field)}
            title={`Its mean over ${counted(field.runs, "run")}`}
            onClick={() => isInUse(field) || use(field)}
          >
            <span className="clip">{field.name}</span>
            <span className="muted">{percent(field.score_mean)}</span>
          </button>
        ))}
      </div>
    </section>
  );
}
