import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Search, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useLocation, useMatch, useNavigate, useSearchParams } from "react-router";
import { messageOf } from "../../api/errors";
import { read } from "../../api/queries";
import { type Action, availableActions, useActions } from "../../kit/actions";
import { keyLabel } from "../../kit/keys";
import { useSettled } from "../../kit/useSettled";
import { counted } from "../../viewer/format";
import {
  address,
  agreementRoute,
  correctionsRoute,
  countsRoute,
  overviewRoute,
  pairsRoute,
  pricesRoute,
  runsRoute,
} from "../routes";
import { HitCells, hitRoute, isWholeRun } from "./Hits";
import { QueryHelp } from "./QueryHelp";
import { SavedItems } from "./SavedItems";
import { useSuggestions } from "./useSuggestions";

const PREVIEW = { offset: 0, limit: 5 };
const COMMANDS_WHILE_TYPING = 5;
const UNSCOPED_VIEWS = [pricesRoute, correctionsRoute];

/** The search box, which is also the command palette. */
export function SearchBox(): ReactNode {
  const navigate = useNavigate();
  const [parameters] = useSearchParams();
  const applied = parameters.get("q") ?? "";
  // Two chosen sides have queries of their own, which a search does not narrow.
  const isOnPairs = useMatch("/compare") !== null && !(parameters.has("a") && parameters.has("b"));
  const overviewView = useMatch("/overview/:view?");
  const { pathname } = useLocation();
  const isOnResults = [countsRoute(), agreementRoute()].includes(pathname);
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(applied);
  // The actions on offer when the box took the focus; null while it is closed.
  const [actions, setActions] = useState<Action[] | null>(null);
  const [selected, setSelected] = useState("");
  useEffect(() => void setText(applied), [applied]);
  useActions([
    {
      keys: ["Mod K", "/"],
      run: () => {
        input.current?.focus();
        input.current?.select();
      },
    },
  ]);

  const query = text.trim();
  const settled = useSettled(query);
  const { data, error } = useQuery({
    ...read("search", settled, PREVIEW),
    enabled: actions !== null && settled !== "",
    placeholderData: keepPreviousData,
  });
  const results = query && settled ? data : undefined;

  const close = (): void => {
    input.current?.blur();
    setText(applied);
  };
  const finish = (run: () => unknown) => (): void => {
    close();
    run();
  };
  const routeFor = (wanted: string): string => {
    if (isOnResults) return address(pathname, { q: wanted, by: parameters.get("by") });
    if (!overviewView) return isOnPairs ? pairsRoute(wanted) : runsRoute(wanted);
    const isScoped = !UNSCOPED_VIEWS.includes(overviewView.pathname);
    return isScoped ? address(overviewView.pathname, { q: wanted }) : overviewRoute(wanted);
  };
  const apply = (wanted: string, route = routeFor(wanted)): void => {
    input.current?.blur();
    setText(wanted);
    void navigate(route);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || event.nativeEvent.isComposing) return;
    event.preventDefault();
    close();
  };

  const words = query.replace(/^>/, "").toLowerCase().split(/\s+/);
  const wantsCommand = query.startsWith(">");
  const offered = (actions ?? []).filter(
    ({ title }) => title && words.every((word) => title.toLowerCase().includes(word)),
  );
  const shown = query && !wantsCommand ? offered.slice(0, COMMANDS_WHILE_TYPING) : offered;
  const showAll =
    overviewView || isOnResults ? "Sum up all runs" : `Show all ${isOnPairs ? "pairs" : "runs"}`;
  const suggestions = useSuggestions(actions && !wantsCommand ? text : "");
  return (
    <Command
      className="search"
      label="Search and commands"
      shouldFilter={false}
      vimBindings={false}
      loop
      value={selected}
      onValueChange={setSelected}
      onKeyDown={onKeyDown}
    >
      <div className="search-field">
        <Search />
        <Command.Input
          ref={input}
          value={text}
          placeholder="Search, filter like depth:2 score:<1, or run a command"
          onValueChange={setText}
          onFocus={() => {
            setActions(availableActions());
            setSelected("apply");
          }}
          onBlur={() => setActions(null)}
        />
        {applied && !actions ? (
          <button className="icon-button" aria-label="Clear the search" onClick={() => apply("")}>
            <X />
          </button>
        ) : (
          <kbd>{keyLabel("Mod K")}</kbd>
        )}
      </div>
      {/* The input always names its list. */}
      {!actions && <Command.List hidden />}
      {actions && (
        <div className="palette" onMouseDown={(event) => event.preventDefault()}>
          <Command.List>
            {!wantsCommand && (
              <Command.Item value="apply" onSelect={() => apply(query)}>
                <span className="clip grow">
                  {query ? (
                    <>
                      {showAll} that match <b>{query}</b>
                    </>
                  ) : (
                    showAll
                  )}
                </span>
                {results && (
                  <span className="small muted">
                    {counted(results.total, results.hits.some(isWholeRun) ? "run" : "hit")}
                  </span>
                )}
              </Command.Item>
            )}
            {(overviewView || isOnResults) && query && !wantsCommand && (
              <Command.Item value="list" onSelect={() => apply(query, runsRoute(query))}>
                <span className="clip grow">List them in Runs</span>
              </Command.Item>
            )}
            {suggestions.length > 0 && (
              <Command.Group heading="Filters">
                {suggestions.map(({ filter, meaning, completed }) => (
                  <Command.Item
                    key={filter}
                    value={`filter ${filter}`}
                    onSelect={() => {
                      setText(completed);
                      setSelected("apply");
                    }}
                  >
                    <code className="clip">{filter}</code>
                    <span className="clip grow small muted">{meaning}</span>
                  </Command.Item>
                ))}
              </Command.Group>
            )}
            {error && query && !wantsCommand && suggestions.length === 0 && (
              <p className="callout small" role="alert">
                {messageOf(error)}
              </p>
            )}
            {!wantsCommand && <SavedItems words={words} onPick={apply} />}
            {shown.length > 0 && (
              <Command.Group heading="Commands">
                {shown.map(({ title, keys, run }) => (
                  <Command.Item key={title} value={title} onSelect={finish(run)}>
                    <span className="clip grow">{title}</span>
                    {keys?.[0] && <kbd>{keyLabel(keys[0])}</kbd>}
                  </Command.Item>
                ))}
              </Command.Group>
            )}
            {!wantsCommand && !!results?.hits.length && (
              <Command.Group heading="Open">
                {results.hits.map((hit, index) => (
                  <Command.Item
                    key={index}
                    className="hit"
                    value={`hit ${index}`}
                    onSelect={finish(() => navigate(hitRoute(hit)))}
                  >
                    <HitCells hit={hit} />
                  </Command.Item>
                ))}
              </Command.Group>
            )}
            <Command.Empty>No command has that name. Remove the &gt; to search the runs.</Command.Empty>
          </Command.List>
          <QueryHelp onPick={(example) => setText(`${query} ${example}`.trimStart())} />
        </div>
      )}
    </Command>
  );
}
