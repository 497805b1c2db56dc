import { type KeyboardEvent, type ReactNode, useCallback, useContext, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import type { CallTable as Table, CallView } from "../../api/bindings";
import { whole } from "../format";
import { callOf } from "../paths";
import { useFocusIn } from "../text/reading";
import { CallRow, type Columns } from "./CallRow";
import { CallsContext } from "./context";
import { filtersOf } from "./filters";
import { inputOf, leadOf, linesOf, troublesOf } from "./rows";
import { Summary } from "./Summary";

const UNFOLDED_AT_A_TIME = 200;
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 };

interface Props {
  calls: CallView[];
  table: Table;
  current: string | null;
  onOpen: (path: string) => void;
}

/** What the reader has done with a table. */
interface State {
  prompt: number | null;
  filter: string | null;
  opened: Set<string>;
  unfolded: Set<string>;
  /** The row last chosen in the table itself. */
  picked: string | null;
  /** The row last reached from outside, as by a link or by find. It is open until another is. */
  reached: string | null;
}

const AT_FIRST: State = {
  prompt: null,
  filter: null,
  opened: new Set(),
  unfolded: new Set(),
  picked: null,
  reached: null,
};

export function CallTable({ calls, table, current, onOpen }: Props): ReactNode {
  const { pick, labels, flags } = useContext(CallsContext);
  const [state, setState] = useState(AT_FIRST);
  const change = (changes: Partial<State>): void => setState((state) => ({ ...state, ...changes }));

  const paths = useMemo(() => new Set(calls.map(({ path }) => path)), [calls]);
  const ofPrompt = useMemo(
    () => calls.filter(({ row }) => state.prompt === null || row.prompt === state.prompt),
    [calls, state.prompt],
  );
  const filters = useMemo(
    () => filtersOf(table, ofPrompt, ({ path }) => labels.has(path)),
    [table, ofPrompt, labels],
  );
  const filter = filters.find(({ key }) => key === state.filter);
  const listed = filter?.calls ?? ofPrompt;

  const focus = useFocusIn((place) => paths.has(callOf(place) ?? ""));
  const request = focus ?? (current !== state.picked && paths.has(current ?? "") ? current : null);
  const [served, setServed] = useState<typeof request>(null);
  if (served !== request) {
    setServed(request);
    const reached = focus ? callOf(focus.place) : current;
    const isListed = listed.some(({ path }) => path === reached);
    if (request) change({ reached, picked: null, ...(!isListed && { prompt: null, filter: null }) });
  }

  const toggle = useCallback(
    (path: string, isOpen: boolean) => {
      setState((state) => {
        const opened = new Set(state.opened);
        opened[isOpen ? "add" : "delete"](path);
        const [unfolded, reached] = [new Set(state.unfolded).add(path), state.reached];
        return { ...state, opened, unfolded, picked: path, reached: reached === path ? null : reached };
      });
      pick(path);
    },
    [pick],
  );
  const unfold = (calls: CallView[]): Set<string> =>
    new Set([...state.unfolded, ...calls.map(({ path }) => path)]);

  /** Selects the first of `shown`, once they are all in the page. */
  const moveTo = (within: Element | null, shown: CallView[]): void => {
    const path = shown[0]?.path;
    if (!path) return;
    flushSync(() => {
      change({ picked: path, unfolded: unfold(shown) });
      pick(path);
    });
    within?.querySelector<HTMLElement>(`[data-call="${path}"] .call-path button`)?.focus();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const by = MOVES[event.key];
    const row = (event.target as Element).closest(".call-path")?.closest<HTMLElement>("[data-call]");
    if (!by || !row || event.altKey) return;
    event.preventDefault();
    const index = listed.findIndex(({ path }) => path === row.dataset.call) + by;
    const next = Math.max(0, Math.min(index, listed.length - 1));
    moveTo(event.currentTarget, listed.slice(next, next + 1));
  };

  const columns = useMemo<Columns>(
    () => ({
      prompt: table.prompts.some((it) => it.calls < calls.length),
      input: calls.some(({ input }) => input),
      time: calls.some(({ seconds, batch_of }) => seconds !== null && batch_of === null),
    }),
    [calls, table],
  );
  const widths = useMemo(() => widthsOf(calls), [calls]);
  const lines = linesOf(
    listed,
    (call) => !!call.row.odd || !!call.has_question || flags.has(call.path) || troublesOf(call).length > 0,
    ({ path }) => state.unfolded.has(path) || path === state.reached || path === current || labels.has(path),
  );
  const lead = leadOf(table);
  const tabStop = listed.find(({ path }) => path === current) ?? listed[0];
  return (
    <div className="calls">
      <Summary
        table={table}
        total={calls.length}
        filters={filters}
        prompt={state.prompt}
        filter={filter}
        onPrompt={(prompt) => change({ prompt })}
        onFilter={(filter) => change({ filter })}
      />
      <div className="call-table" role="table" aria-label="Helpers" style={widths} onKeyDown={onKeyDown}>
        <div className="call-row call-head" role="row">
          <Head name="path">Call</Head>
          {columns.input && <Head name="input">Characters</Head>}
          <Head name="part">{table.prompts.length > 0 ? "Their part begins" : "Prompt begins"}</Head>
          <Head name="reply">Reply</Head>
          {columns.time && <Head name="time">Time</Head>}
        </div>
        {lines.map((line) =>
          "call" in line ? (
            <CallRow
              key={line.call.path}
              call={line.call}
              columns={columns}
              lead={lead}
              isCurrent={line.call.path === current}
              isOpen={state.opened.has(line.call.path) || line.call.path === state.reached}
              isTabStop={line.call === tabStop}
              onToggle={toggle}
              onOpen={onOpen}
            />
          ) : (
            <div key={`before ${line.folded[0]?.path}`} className="call-fold" role="row">
              <span role="cell">
                <button
                  className="link small"
                  onClick={({ currentTarget }) =>
                    moveTo(currentTarget.closest(".call-table"), line.folded.slice(0, UNFOLDED_AT_A_TIME))
                  }
                >
                  Show {line.folded.length > UNFOLDED_AT_A_TIME && `${UNFOLDED_AT_A_TIME} of `}
                  {whole(line.folded.length)} more
                </button>
              </span>
            </div>
          ),
        )}
      </div>
    </div>
  );
}

function Head({ name, children }: { name: string; children: string }): ReactNode {
  return (
    <span className={`call-${name}`} role="columnheader">
      {children}
    </span>
  );
}

/** The parts and the replies share the width by how long they tend to be. */
function widthsOf(calls: CallView[]): Record<`--${string}`, string | number> {
  const weight = (text: (call: CallView) => string): number =>
    calls.reduce((sum, call) => sum + Math.min(Math.max(text(call).length, 24), 60), 0) / calls.length;
  const inputs = calls.map(inputOf);
  return {
    "--path-width": `${Math.max(calls.at(-1)?.path.length ?? 0, 3)}ch`,
    "--input-width": `${inputs.reduce((most, text) => Math.max(most, 0.9 * text.length), 9)}ch`,
    "--part-weight": weight(({ row }) => row.parts.join("")),
    "--reply-weight": weight(({ row }) => row.reply),
  };
}
