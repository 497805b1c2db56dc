import * as Menu from "@radix-ui/react-dropdown-menu";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useActions } from "../../kit/actions";
import { CodeKey } from "./CodeKeys";
import { findCodeFor, type Labelling } from "./labelling";

export function LabelMenu({ labelling: { target, codes, apply } }: { labelling: Labelling }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const shown = [...codes.used, ...codes.flagged];
  useActions([{ keys: ["L"], run: () => setOpen(true) }]);
  return (
    <Menu.Root modal={false} open={isOpen} onOpenChange={setOpen}>
      <Menu.Trigger className="button">
        Label <ChevronDown />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content
          className="menu"
          align="end"
          sideOffset={4}
          onKeyDown={(event) => {
            const code = shown.find(({ key }) => key === event.key);
            if (!code && event.key !== "+") return;
            event.preventDefault();
            setOpen(false);
            if (code) apply(code);
            else findCodeFor(target);
          }}
        >
          <Menu.Label className="menu-title">{target.name}</Menu.Label>
          {shown.map((code) => (
            <Menu.Item key={code.name} title={code.definition} onSelect={() => apply(code)}>
              <CodeKey code={code} />
              {code.title}
            </Menu.Item>
          ))}
          <Menu.Item onSelect={() => findCodeFor(target)}>
            <kbd className="code-key">+</kbd> Find or make a code…
          </Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
