import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";

interface Props {
  title: string;
  width?: number;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, width = 520, onClose, children }: Props): ReactNode {
  // With no trigger to return to, Radix would drop the focus, and the page keys would scroll nothing.
  const [opener] = useState(document.activeElement);
  const restoreFocus = (): void => {
    if (opener instanceof HTMLElement && document.activeElement === document.body)
      opener.focus({ preventScroll: true });
  };
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" />
        <Radix.Content
          className="dialog"
          style={{ width }}
          aria-describedby={undefined}
          onOpenAutoFocus={focusFirst}
          onCloseAutoFocus={restoreFocus}
        >
          <Radix.Title className="dialog-title">{title}</Radix.Title>
          {children}
          <Radix.Close className="icon-button dialog-close" aria-label="Close">
            <X />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

function focusFirst(event: Event): void {
  if (!(event.target instanceof HTMLElement)) return;
  event.preventDefault();
  (event.target.querySelector<HTMLElement>("[data-autofocus]") ?? event.target).focus();
}
