import * as Menu from "@radix-ui/react-dropdown-menu";
import { Check, ChevronDown } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link } from "react-router";
import type { ComparisonLink, Finding } from "../../api/bindings";
import { MoreButton } from "../../kit/MoreButton";
import { counted } from "../../viewer/format";
import { compareRoute, runsRoute } from "../routes";
import { TellFinding } from "../stories/TellFinding";

const SHOWN_AT_FIRST = 3;
const MOST_LINKS = 24;

/** So that going back finds the card that was followed. */
let wasExpanded = false;

/** Names a finding in an address: `outlier`, then `outlier.2`. Its query can be thousands of characters long. */
export function findingKey(findings: Finding[], finding: Finding): string {
  const rank = findings.filter(({ kind }) => kind === finding.kind).indexOf(finding);
  return rank > 0 ? `${finding.kind}.${rank + 1}` : finding.kind;
}

interface Props {
  findings: Finding[];
  selected: Finding | undefined;
  onSelect: (finding: Finding | undefined) => void;
}

export function Findings({ findings, selected, onSelect }: Props): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  const [isExpanded, setExpanded] = useState(wasExpanded);
  useEffect(() => void (wasExpanded = isExpanded), [isExpanded]);
  useEffect(
    () => void list.current?.querySelector(".selected")?.scrollIntoView({ block: "nearest" }),
    [selected],
  );

  if (findings.length === 0) {
    return (
      <p className="findings row muted">
        <Check /> No findings: none of Fathom's checks, such as for cut-off answers and outliers, has anything
        to report.
      </p>
    );
  }
  // A selected finding is never folded away: it takes the last place.
  const first = findings.slice(0, SHOWN_AT_FIRST);
  const folded = selected && !first.includes(selected) ? [...first.slice(0, -1), selected] : first;
  return (
    <section className="findings" aria-label="Findings">
      <ol ref={list} className={isExpanded ? "expanded" : undefined}>
        {(isExpanded ? findings : folded).map((finding) => (
          <Card
            key={findingKey(findings, finding)}
            finding={finding}
            place={findings.indexOf(finding)}
            isSelected={finding === selected}
            onToggle={() => onSelect(finding === selected ? undefined : finding)}
          />
        ))}
      </ol>
      {findings.length > SHOWN_AT_FIRST && (
        <MoreButton
          count={findings.length - SHOWN_AT_FIRST}
          noun="finding"
          isExpanded={isExpanded}
          onChange={setExpanded}
        />
      )}
    </section>
  );
}

interface CardProps {
  finding: Finding;
  place: number;
  isSelected: boolean;
  onToggle: () => void;
}

function Card({ finding, place, isSelected, onToggle }: CardProps): ReactNode {
  return (
    <li className={isSelected ? "panel finding selected" : "panel finding"}>
      <h2>
        <button className="wrap" aria-pressed={isSelected} onClick={onToggle}>
          {finding.title}
        </button>
      </h2>
      <p className="muted wrap">{finding.detail}</p>
      <div className="row">
        <Link className="link" to={runsRoute(finding.query)}>
          {finding.run_count === 1 ? "See the run" : `See the ${counted(finding.run_count, "run")}`} →
        </Link>
        <Comparisons links={finding.comparisons} />
        <TellFinding place={place} isSelected={isSelected} />
        <span className="finding-hint small muted clip push">{isSelected ? "Highlighted" : "Highlight"}</span>
      </div>
    </li>
  );
}

function Comparisons({ links }: { links: ComparisonLink[] }): ReactNode {
  const [first, second] = links;
  if (!first) return null;
  if (!second) {
    return (
      <Link className="link" title={first.title} to={compareRoute(first.a, first.b)}>
        Compare →
      </Link>
    );
  }
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="link row">
        {links.length} comparisons <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content className="menu" align="start" sideOffset={4} collisionPadding={8}>
          {links.slice(0, MOST_LINKS).map(({ title, a, b }, index) => (
            <Menu.Item key={index} asChild>
              <Link to={compareRoute(a, b)}>{title}</Link>
            </Menu.Item>
          ))}
          {links.length > MOST_LINKS && (
            <Menu.Label className="small muted finding-more">and {links.length - MOST_LINKS} more</Menu.Label>
          )}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
