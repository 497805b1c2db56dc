import { type ReactNode, useEffect, useRef } from "react";
import type { Code, CodeView } from "../../api/bindings";
import { useActions } from "../../kit/actions";
import { counted, whole } from "../../viewer/format";
import { CodeName } from "./CodeName";

interface Props {
  codes: CodeView[];
  current: CodeView;
  onShow: (code: Code) => void;
}

function grouped(codes: CodeView[]): [name: string, codes: CodeView[]][] {
  const inUse = codes.filter((code) => !code.retired);
  const groups = [...new Set(inUse.map((code) => code.group))];
  return [
    ...groups.map((name): [string, CodeView[]] => [name, inUse.filter((code) => code.group === name)]),
    ["Retired", codes.filter((code) => code.retired)],
  ];
}

export function CodeList({ codes, current, onShow }: Props): ReactNode {
  const row = useRef<HTMLButtonElement>(null);
  useEffect(() => void row.current?.scrollIntoView({ block: "nearest" }), [current.name, current.retired]);
  const groups = grouped(codes).filter(([, members]) => members.length > 0);
  const order = groups.flatMap(([, members]) => members);
  const moveBy = (rows: number) => (): void => onShow(order[order.indexOf(current) + rows] ?? current);
  useActions([
    { keys: ["J", "↓"], repeats: true, run: moveBy(1) },
    { keys: ["K", "↑"], repeats: true, run: moveBy(-1) },
  ]);
  return (
    <nav className="code-list" aria-label="Codes">
      {groups.map(([name, members], index) => (
        <section key={index}>
          <h3 className="clip">{name}</h3>
          {members.map((code) => (
            <button
              key={code.name}
              ref={code === current ? row : undefined}
              className="row"
              tabIndex={-1}
              aria-current={code === current}
              onClick={() => onShow(code)}
            >
              <span className="clip grow">
                <CodeName code={code} />
              </span>
              {code.label_count > 0 && (
                <span className="number small muted" title={counted(code.label_count, "label")}>
                  {whole(code.label_count)}
                </span>
              )}
              <kbd>{code.key?.toUpperCase()}</kbd>
            </button>
          ))}
        </section>
      ))}
    </nav>
  );
}
