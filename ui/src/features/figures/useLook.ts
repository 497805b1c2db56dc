import { useSyncExternalStore } from "react";
import type { Look } from "../../api/bindings";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function watchTheme(onChange: () => void): () => void {
  const observer = new MutationObserver(onChange);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  systemIsDark.addEventListener("change", onChange);
  return () => {
    observer.disconnect();
    systemIsDark.removeEventListener("change", onChange);
  };
}

function currentLook(): Look {
  const { theme } = document.documentElement.dataset;
  return theme === "dark" || (theme !== "light" && systemIsDark.matches) ? "dark" : "light";
}

/** The look of figures that matches the window's theme. */
export const useLook = (): Look => useSyncExternalStore(watchTheme, currentLook);
