/** Keys are written as they are shown: `D`, `Shift R`, `Mod K`, `Alt ←`. `Mod` is Ctrl, or ⌘ on a Mac. */

type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

const NAMES: Record<string, string> = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Backspace: "⌫",
  Escape: "Esc",
  " ": "Space",
};

export function keyOf({ key, ctrlKey, metaKey, altKey, shiftKey }: Press): string {
  // Some layouts need Shift or AltGr to type a digit or a sign, so there they are no part of the name.
  const isSign = key.length === 1 && key !== " " && key.toLowerCase() === key.toUpperCase();
  const isAltGr = isSign && altKey;
  const name = NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  const modifiers = [
    (ctrlKey || metaKey) && !isAltGr && "Mod",
    altKey && !isAltGr && "Alt",
    shiftKey && !isSign && "Shift",
  ];
  return [...modifiers, name].filter(Boolean).join(" ");
}

export const keyLabel = (key: string): string =>
  key.replace("Mod", navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl");
