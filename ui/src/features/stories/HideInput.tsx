import { type ReactNode, type Ref, useState } from "react";
import { MOST_HIDDEN_CHARACTERS } from "./hiding";

interface Props {
  placeholder: string;
  onHide: (text: string) => void;
  ref?: Ref<HTMLInputElement>;
}

/** Text that was typed is hidden on leaving too, so that none is exported for want of Enter. */
export function HideInput({ placeholder, onHide, ref }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const hide = (): void => {
    onHide(typed);
    setTyped("");
  };
  return (
    <input
      ref={ref}
      className="input"
      aria-label="Text to hide"
      placeholder={placeholder}
      spellCheck={false}
      maxLength={MOST_HIDDEN_CHARACTERS}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={hide}
      onKeyDown={({ key, nativeEvent }) => key === "Enter" && !nativeEvent.isComposing && hide()}
    />
  );
}
