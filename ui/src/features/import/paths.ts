/** Shortens each of `paths` by the folders that they all begin with. */
export function shortener(paths: string[]): (path: string) => string {
  let shared = (paths[0] ?? "").replace(/[^\\/]*$/, "");
  for (const path of paths) while (!path.startsWith(shared)) shared = shared.replace(/[^\\/]*[\\/]$/, "");
  return (path) => path.slice(shared.length);
}

/** Enough of a path's end to recognise it by. */
export const lastParts = (path: string, count: number): string =>
  path.split(/[\\/]/).filter(Boolean).slice(-count).join("/");
