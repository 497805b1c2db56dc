import { type MouseEvent, useEffect, useRef } from "react";

let followed: { identity: string; href: string } | null = null;

/** Props for a view, so that going back focuses the link that it was left by. */
export function useKeptFocus(identity: string, isReady: boolean) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!isReady || followed?.identity !== identity) return;
    const { href } = followed;
    // The matrix measures itself before it shows its links and focuses its cursor.
    const frame = requestAnimationFrame(() => {
      followed = null;
      const links = [...(ref.current?.querySelectorAll("a") ?? [])];
      links.find((link) => link.href === href)?.focus({ preventScroll: true });
    });
    return () => cancelAnimationFrame(frame);
  }, [identity, isReady]);
  const onClickCapture = ({ target }: MouseEvent): void => {
    const href = target instanceof Element && target.closest("a")?.href;
    followed = href ? { identity, href } : null;
  };
  return { ref, onClickCapture };
}
