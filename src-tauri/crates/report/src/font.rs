//! Inter, the window's typeface, built in so that a figure is laid out alike on every machine.

use std::sync::LazyLock;

use ttf_parser::{Face, Tag};

/// In ems. A viewer takes what Inter lacks from another font: mostly CJK and emoji, which are wide.
const MISSING_ADVANCE: f64 = 1.1;
/// Leaves room for a viewer that hints Inter or substitutes a wider font.
const SLACK: f64 = 1.04;

static REGULAR: LazyLock<Face> = LazyLock::new(|| inter(400.0));
static BOLD: LazyLock<Face> = LazyLock::new(|| inter(700.0));

fn inter(weight: f32) -> Face<'static> {
    let mut face = Face::parse(damascene_fonts_inter::INTER_VARIABLE, 0).expect("the built-in font is valid");
    face.set_variation(Tag::from_bytes(b"wght"), weight);
    face
}

#[derive(Debug, Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
}

impl Font {
    pub const TITLE: Self = Self { size: 15.0, bold: true };
    pub const LABEL: Self = Self::regular(11.5);
    pub const SMALL: Self = Self::regular(10.5);
    pub const TINY: Self = Self::regular(9.5);
    pub const SIGN: Self = Self::regular(7.5);

    const fn regular(size: f64) -> Self {
        Self { size, bold: false }
    }

    fn face(self) -> &'static Face<'static> {
        if self.bold { &BOLD } else { &REGULAR }
    }

    pub fn advance(self, character: char) -> f64 {
        let face = self.face();
        let units = face.glyph_index(character).and_then(|glyph| face.glyph_hor_advance(glyph));
        self.size * units.map_or(MISSING_ADVANCE, |units| units as f64 / face.units_per_em() as f64)
    }

    /// The room to leave for `text`.
    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum::<f64>() * SLACK
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    pub fn line_height(self) -> f64 {
        (self.size * 1.25).round()
    }
}
