export type Theme = "light" | "dark" | "system";

export function setTheme(theme: Theme): void {
  localStorage.setItem("theme", theme);
  restoreTheme();
}

export function restoreTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";
}
