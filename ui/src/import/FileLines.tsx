import { type ReactNode, useState } from "react";
import { fileName } from "../viewer/format";

const AT_A_TIME = 100;

/** Files, each with a word about it. */
export function FileLines({ lines }: { lines: [path: string, text: ReactNode][] }): ReactNode {
  const [limit, setLimit] = useState(AT_A_TIME);
  return (
    <>
      <ul className="file-lines">
        {lines.slice(0, limit).map(([path, text], index) => (
          <li key={index}>
            <span className="wrap" title={path}>
              <span className="muted">{path.split(/[\\/]/).at(-2)}/</span>
              {fileName(path)}
            </span>
            <span className="wrap">{text}</span>
          </li>
        ))}
      </ul>
      {lines.length > limit && (
        <button className="link" onClick={() => setLimit(limit + AT_A_TIME)}>
          Show more
        </button>
      )}
    </>
  );
}
