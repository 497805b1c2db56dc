import * as Menu from "@radix-ui/react-dropdown-menu";
import type { ReactNode } from "react";
import type { Action } from "../../kit/actions";
import { keyLabel } from "../../kit/keys";

interface Props {
  actions: (Action & { icon: ReactNode })[];
  onCloseAutoFocus?: (event: Event) => void;
}

/** A menu's items, each with its key. */
export function ActionMenu({ actions, onCloseAutoFocus }: Props): ReactNode {
  return (
    <Menu.Portal>
      <Menu.Content
        className="menu story-menu"
        align="end"
        sideOffset={4}
        collisionPadding={8}
        onCloseAutoFocus={onCloseAutoFocus}
      >
        {actions.map(({ title, keys, icon, run }) => (
          <Menu.Item key={title} onSelect={run}>
            {icon}
            <span className="grow">{title}</span>
            {keys?.[0] && <kbd>{keyLabel(keys[0])}</kbd>}
          </Menu.Item>
        ))}
      </Menu.Content>
    </Menu.Portal>
  );
}
