import type { ReactNode } from "react";

const PALETTE_SIZE = 10;

/** As in the figures, every second time round the palette leans towards the ink. */
function paletteColour(index: number): string {
  const colour = `var(--depth-${index % PALETTE_SIZE})`;
  return Math.floor(index / PALETTE_SIZE) % 2 === 0
    ? colour
    : `color-mix(in srgb, ${colour} 55%, var(--ink))`;
}

/** A ring stands for runs of several colours. */
export function SideDot({ colour }: { colour: number | null }): ReactNode {
  if (colour === null) return <span className="depth-dot mixed" />;
  return <span className="depth-dot" style={{ background: paletteColour(colour) }} />;
}
