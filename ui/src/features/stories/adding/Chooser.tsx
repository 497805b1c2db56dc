import { Command } from "cmdk";
import type { ReactNode } from "react";

export interface Choice {
  key: string;
  name: string;
  detail?: string;
  choose: () => void;
}

/** A short list, narrowed by typing. */
export function Chooser({ label, choices }: { label: string; choices: Choice[] }): ReactNode {
  return (
    <Command
      className="chooser story-chooser"
      label={label}
      vimBindings={false}
      filter={(_, typed, words) =>
        Number(words?.join(" ").toLowerCase().includes(typed.trim().toLowerCase()))
      }
    >
      <Command.Input className="input" autoFocus data-autofocus placeholder={label} />
      <Command.List>
        {choices.map(({ key, name, detail = "", choose }) => (
          <Command.Item key={key} value={key} keywords={[name, detail]} onSelect={choose}>
            <span className="clip grow">{name}</span>
            <span className="small muted number">{detail}</span>
          </Command.Item>
        ))}
        <Command.Empty className="chooser-note">Nothing matches. Type fewer letters.</Command.Empty>
      </Command.List>
    </Command>
  );
}
