import type { ReactNode } from "react";

export function ListHead({ rowClass, names }: { rowClass: string; names: ReactNode[] }): ReactNode {
  return (
    <div className={`list-head ${rowClass}`} role="row">
      {names.map((name, index) => (
        <div key={index} role="columnheader" className="clip">
          {name}
        </div>
      ))}
    </div>
  );
}
