import * as Menu from "@radix-ui/react-dropdown-menu";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useActions } from "../../kit/actions";
import type { Labelling } from "./labelling";

export function LabelMenu({ labelling: { target, codes, apply } }: { labelling: Labelling }): ReactNode {
  const [isOpen, setOpen] = useState(false);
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
            const code = codes.find(({ key }) => key === event.key);
            if (!code) return;
            event.preventDefault();
            setOpen(false);
            apply(code);
          }}
        >
          <Menu.Label className="menu-title">{target.name}</Menu.Label>
          {codes.map((code) => (
            <Menu.Item key={code.name} title={code.definition} onSelect={() => apply(code)}>
              {code.key && <kbd>{code.key.toUpperCase()}</kbd>}
              {code.title}
            </Menu.Item>
          ))}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
