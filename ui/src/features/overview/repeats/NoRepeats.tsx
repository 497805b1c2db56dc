import type { ReactNode } from "react";
import { Link } from "react-router";
import { Notice } from "../../../kit/Notice";
import { chooseFiles } from "../../import/importing";
import { repeatsRoute } from "../../routes";

export function NoRepeats({ query }: { query: string }): ReactNode {
  return (
    <Notice title="No sample has two scored runs under one condition">
      <p>
        Repeats show how much of a gap is luck: how often a sample flips when nothing changes, and what more
        attempts would gain.
      </p>
      <p>
        Run the samples again with the same settings, and import the results. If a setting such as the seed
        keeps your repeats apart, untick it under Conditions <kbd>C</kbd>.
      </p>
      <div className="row">
        <button className="button" onClick={chooseFiles}>
          Import files
        </button>
        {query && (
          <Link className="button" to={repeatsRoute()}>
            Clear the search <kbd>Esc</kbd>
          </Link>
        )}
      </div>
    </Notice>
  );
}
