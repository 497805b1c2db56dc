import { type ReactNode, useState } from "react";
import { shortener } from "./paths";

const AT_A_TIME = 100;

/** Files, each with a word about it. */
export function FileLines({ lines }: { lines: [path: string, text: ReactNode][] }): ReactNode {
  const [limit, setLimit] = useState(AT_A_TIME);
  const short = shortener(lines.map(([path]) => path));
  return (
    <>
      <ul className="file-lines">
        {lines.slice(0, limit).map(([path, text], index) => (
          <li key={index}>
            <span className="wrap" title={path}>
              {short(path)}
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
