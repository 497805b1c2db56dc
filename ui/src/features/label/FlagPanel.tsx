import clsx from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { FlagView } from "../../api/bindings";
import { FIELDS } from "../../viewer/format";
import { pathName } from "../../viewer/paths";
import { FlagTag } from "../../viewer/tags";
import { decideFlag, reopenFlag } from "./judging";
import { firstOfEachCode, flagTip } from "./review";
import type { Flags } from "./useFlags";

const OTHER_PLACES = 5;

const placeName = ({ step, span }: FlagView): string =>
  span?.place.step === null
    ? `the ${FIELDS[span.place.field].toLowerCase()}`
    : step
      ? pathName(step)
      : "the ending";

const origins = (flags: FlagView[]): string =>
  [...new Set(flags.map((flag) => (flag.is_judged ? flag.detector : "rules")))].join(" and ");

export function FlagPanel({ flags }: { flags: Flags }): ReactNode {
  if (flags.all.length === 0) return null;
  return (
    <section className="stack">
      <h2>
        Flags <span className="small muted subtitle">suggestions from {origins(flags.all)}</span>
      </h2>
      <ul className="stack flags" aria-label="Flags">
        {firstOfEachCode(flags.all).map((flag) =>
          flag === flags.current ? (
            <CurrentFlag key={flag.code} flag={flag} flags={flags} />
          ) : (
            <li key={flag.code} className={clsx("row small muted", flag.state)} title={flagTip(flag)}>
              <FlagTag code={flag.code} hasTitle />
              {flag.state === "open" && (
                <button className="quiet link push" onClick={() => flags.show(flag)}>
                  {placeName(flag)}
                </button>
              )}
              {flag.state === "accepted" && (
                <span className="row push decision">
                  <Check /> Accepted
                </span>
              )}
              {flag.state === "rejected" && (
                <button className="quiet push" title="Reopen the flag" onClick={() => reopenFlag(flag)}>
                  Rejected
                </button>
              )}
            </li>
          ),
        )}
      </ul>
    </section>
  );
}

/** Only one flag is spelled out at a time, which leaves room for the codes. */
function CurrentFlag({ flag, flags: { all, show } }: { flag: FlagView; flags: Flags }): ReactNode {
  const others = all.filter((other) => other !== flag && other.code === flag.code);
  return (
    <li className="open" aria-current>
      <div className="row">
        <FlagTag code={flag.code} hasTitle hint={flag.reliability ?? undefined} />
        <button className="quiet link push" title="Go to the evidence" onClick={() => show(flag)}>
          {placeName(flag)} <kbd>L</kbd>
        </button>
      </div>
      <p className="small wrap">{flag.evidence}</p>
      {flag.quote?.trim() && <blockquote className="quote">{flag.quote}</blockquote>}
      {others.length > 0 && (
        <p className="small muted other-places">
          Also at
          {others.slice(0, OTHER_PLACES).map((other, index) => (
            <button key={index} className="link" title={other.evidence} onClick={() => show(other)}>
              {placeName(other)}
              {other.is_judged && ` (${other.detector})`}
            </button>
          ))}
          {others.length > OTHER_PLACES && `and ${others.length - OTHER_PLACES} more`}
        </p>
      )}
      <div className="row">
        <button className="button" onClick={() => decideFlag(flag, "accept")}>
          Accept <kbd>V</kbd>
        </button>
        <button className="button" onClick={() => decideFlag(flag, "reject")}>
          Reject <kbd title="Backspace">⌫</kbd>
        </button>
      </div>
    </li>
  );
}
