import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { read } from "../../api/queries";
import { Failure, Loading, Notice } from "../../kit/Notice";
import { CodeName } from "../codebook/CodeName";
import { findRestRoute } from "../routes";
import { FindTheRest } from "./FindTheRest";

export function FindScreen(): ReactNode {
  const [parameters] = useSearchParams();
  const [wanted, query] = [parameters.get("code"), parameters.get("q") ?? ""];
  const { data: codebook, error } = useQuery(read("fullCodebook"));
  if (error) return <Failure title="The codebook could not be read" error={error} />;
  if (!codebook) return <Loading />;
  const codes = codebook.codes.filter(
    (code) => code.name === wanted || (!code.retired && code.label_count > 0),
  );
  const code = wanted ?? codes[0]?.name;
  if (!code)
    return (
      <Notice title="No run has a code yet">
        <p>Label a run, and Fathom looks for others like it.</p>
      </Notice>
    );
  return (
    <div className="find-screen">
      <nav className="stack" aria-label="Codes with labels">
        {codes.map((it) => (
          <Link key={it.name} to={findRestRoute(it.name, query)} replace aria-current={it.name === code}>
            <CodeName code={it} />
          </Link>
        ))}
      </nav>
      <div className="stack">
        {query && (
          <p className="muted wrap">
            Among the runs that match <code>{query}</code>.{" "}
            <Link className="link" to={findRestRoute(code)}>
              Look among all
            </Link>
          </p>
        )}
        <FindTheRest key={code} code={code} query={query} isAlone />
      </div>
    </div>
  );
}
