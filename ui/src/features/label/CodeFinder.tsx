/** Finds any code by typing and applies it, or makes a new one. */

import { Command } from "cmdk";
import { type ReactNode, useState } from "react";
import { commands } from "../../api/bindings";
import { sync } from "../../api/events";
import { Dialog } from "../../kit/Dialog";
import { Problem } from "../../kit/Notice";
import { holdKeysFor } from "../../kit/typeahead";
import { sentenceCase } from "../../viewer/format";
import { UNCHANGED } from "../codebook/changes";
import { CodeKey } from "./CodeKeys";
import { editsSaved } from "./edits";
import { useKeyedCodes } from "./keys";
import { applyCode, type Target, useCodeFinder } from "./labelling";
import type { KeyedCode } from "./loans";

export function CodeFinder(): ReactNode {
  const { target } = useCodeFinder();
  return target && <Finder target={target} />;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** As many of a title's words as a code's name has room for. */
const nameOf = (title: string): string => /^.{1,40}(?=-|$)/u.exec(wordsOf(title).join("-"))?.[0] ?? title;

function matches(codes: KeyedCode[], typed: string): Record<"exact" | "named" | "defined", KeyedCode[]> {
  const wanted = wordsOf(typed);
  const has = (text: string): boolean =>
    wanted.every((start) => wordsOf(text).some((word) => word.startsWith(start)));
  const exact = codes.filter(({ title, name }) =>
    [title, name].some((it) => `${wordsOf(it)}` === `${wanted}`),
  );
  const others = codes.filter((code) => !exact.includes(code));
  const starts = ({ title }: KeyedCode): boolean => `${wordsOf(title)}`.startsWith(`${wanted}`);
  const distance = (code: KeyedCode): number => (starts(code) ? 0 : has(code.title) ? 1 : 2);
  const named = others
    .filter(({ title, name }) => has(`${title} ${name}`))
    .sort((a, b) => distance(a) - distance(b));
  return { exact, named, defined: others.filter((code) => !named.includes(code) && has(code.definition)) };
}

function Finder({ target }: { target: Target }): ReactNode {
  const { all } = useKeyedCodes();
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<unknown>(null);
  const [title = "", definition = ""] = typed.split(/:(.*)/).map((part) => part.trim());
  const { exact, named, defined } = matches(definition ? [] : all, title);
  const isDropped = ({ usage }: KeyedCode): boolean => usage === "dropped";
  // A study that dropped the starting codes is not offered them in place of a new name.
  const first = [...exact, ...named.filter((code) => !isDropped(code))];
  const rest = title ? [...named.filter(isDropped), ...defined] : [];
  const close = (): void => useCodeFinder.setState({ target: null });
  const apply = (code: KeyedCode): void => {
    applyCode(target, code);
    // The next key may be the one that the code gets.
    holdKeysFor(editsSaved());
    close();
  };
  const create = async (): Promise<void> => {
    await editsSaved();
    const draft = {
      ...UNCHANGED,
      name: nameOf(title),
      title: title.includes(" ") ? sentenceCase(title) : null,
      definition: definition || null,
    };
    const { code } = await commands.changeCodebook({ kind: "add", draft });
    applyCode(target, code, true);
    await sync();
    close();
  };
  const item = (code: KeyedCode): ReactNode => (
    <Command.Item key={code.name} value={code.name} onSelect={() => apply(code)}>
      <CodeKey code={code} />
      <span className="wrap grow">
        <b>{code.title}</b> <span className="small muted">{code.definition}</span>
      </span>
      {isDropped(code) && <span className="tag">Joins the codebook</span>}
    </Command.Item>
  );
  return (
    <Dialog title={`Label ${target.name}`} width={600} onClose={close}>
      <Command className="chooser code-finder" label="Code" shouldFilter={false} vimBindings={false}>
        <Command.Input
          className="input"
          data-autofocus
          placeholder="Find a code, or name a new one"
          value={typed}
          onValueChange={(text) => {
            setTyped(text);
            setError(null);
          }}
        />
        <Command.List>
          {first.map(item)}
          {title && exact.length === 0 && (
            <Command.Item value="(new)" onSelect={() => holdKeysFor(create().catch(setError))}>
              <kbd className="code-key">+</kbd>
              <span className="wrap grow">
                Make the code <b>{title}</b> and apply it <span className="small muted">{definition}</span>
              </span>
            </Command.Item>
          )}
          {rest.map(item)}
          <Command.Empty className="chooser-note">This study has no codes yet. Type a name.</Command.Empty>
        </Command.List>
      </Command>
      {error !== null && <Problem error={error} />}
      <p className="small muted">
        To define a new code as you make it, type <b>Wrong tool: calls a tool that does not fit</b>.
      </p>
    </Dialog>
  );
}
