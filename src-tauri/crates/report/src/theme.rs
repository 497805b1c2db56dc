//! The inks of each look. They repeat the window's `theme.css`, and a test holds the two together.

use plotters::style::RGBAColor;

use crate::Look;

pub type Ink = RGBAColor;

/// Light and dark.
type Pair = (u32, u32);

const SURFACE: Pair = (0xffffff, 0x1b1e23);
const LINE: Pair = (0xe6e4df, 0x2d3138);
const FAINT: Pair = (0xa4a9b2, 0x666d79);
const MUTED: Pair = (0x626976, 0x939ba8);
const INK_SOFT: Pair = (0x474e5a, 0xb3bac5);
const INK: Pair = (0x1d2129, 0xd5d9e0);

/// Hues run out for a colour-blind reader, so the last five stand apart by lightness too.
const PALETTE: [Pair; 10] = [
    (0x7b8494, 0x8d96a5),
    (0x2465c9, 0x5f9ef5),
    (0xd9730d, 0xf0993f),
    (0x1a966c, 0x54e4a8),
    (0x7c4482, 0xb070b8),
    (0x5b3a9e, 0x7d4fc9),
    (0xd4b106, 0xf0e060),
    (0x62b8ee, 0xb5e0fa),
    (0x7a4419, 0xb0703c),
    (0x0d4a3a, 0x2a7a55),
];

#[derive(Clone, Copy)]
pub struct Theme {
    pub look: Look,
    pub ground: Ink,
    pub grid: Ink,
    pub faint: Ink,
    pub muted: Ink,
    pub soft: Ink,
    pub ink: Ink,
}

impl Theme {
    pub fn of(look: Look) -> Self {
        let [ground, grid, faint, muted, soft, ink] =
            [SURFACE, LINE, FAINT, MUTED, INK_SOFT, INK].map(|pair| pick(pair, look));
        Self { look, ground, grid, faint, muted, soft, ink }
    }

    /// Every second time round, the palette leans towards the ink, so that twenty series differ.
    pub fn colour(&self, index: u32) -> Ink {
        let (round, index) = (index as usize / PALETTE.len(), index as usize % PALETTE.len());
        let colour = pick(PALETTE[index], self.look);
        if round % 2 == 0 { colour } else { blend(colour, self.ink, 0.45) }
    }

    /// Paler but opaque, so that the grid does not show through.
    pub fn tint(&self, ink: Ink, strength: f64) -> Ink {
        blend(ink, self.ground, strength)
    }

    pub fn font_family(&self) -> &'static str {
        match self.look {
            Look::Paper => "Inter, Helvetica, Arial, sans-serif",
            Look::Light | Look::Dark => "Inter Variable, sans-serif",
        }
    }
}

fn blend(ink: Ink, other: Ink, strength: f64) -> Ink {
    let mix = |a: u8, b: u8| (a as f64 * strength + b as f64 * (1.0 - strength)) as u8;
    RGBAColor(mix(ink.0, other.0), mix(ink.1, other.1), mix(ink.2, other.2), 1.0)
}

fn pick((light, dark): Pair, look: Look) -> Ink {
    let [_, red, green, blue] = if look == Look::Dark { dark } else { light }.to_be_bytes();
    RGBAColor(red, green, blue, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CSS: &str = include_str!("../../../../ui/src/kit/styles/theme.css");

    fn declaration(name: &str, (light, dark): Pair) -> String {
        format!("--{name}: light-dark(#{light:06x}, #{dark:06x});")
    }

    #[test]
    fn the_palette_is_the_windows() {
        let theirs: Vec<_> = CSS.lines().map(str::trim).filter(|line| line.starts_with("--depth-")).collect();
        let ours: Vec<_> =
            (0..).zip(PALETTE).map(|(n, pair)| declaration(&format!("depth-{n}"), pair)).collect();
        assert_eq!(ours, theirs);
    }

    #[test]
    fn the_inks_are_the_windows() {
        let names = ["surface", "line", "faint", "muted", "ink-soft", "ink"];
        for (name, pair) in names.into_iter().zip([SURFACE, LINE, FAINT, MUTED, INK_SOFT, INK]) {
            assert!(CSS.contains(&declaration(name, pair)), "--{name} differs");
        }
    }
}
