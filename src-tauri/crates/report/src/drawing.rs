//! A figure, drawn.

use crate::{Error, Figure, layout, render};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Look {
    /// Stands alone: a white ground, the title and the notes.
    Paper,
    /// For the window, which prints the title and the notes itself. The ground is transparent.
    Light,
    Dark,
}

/// Where a mark can be pointed at, in pixels from the drawing's top left corner.
#[derive(Debug, Clone, PartialEq, serde::Serialize, specta::Type)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    /// An index into the chart's bars, strips, points or lines.
    #[specta(type = u32)]
    pub mark: usize,
    /// Plain text, not markup.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, specta::Type)]
pub struct Drawing {
    pub svg: String,
    pub width: u32,
    pub height: u32,
    /// Where two overlap, the later belongs on top.
    pub areas: Vec<Area>,
}

impl Figure {
    /// With no `size`, takes one that suits the content. A size is held between 200 × 160 and 4096 × 4096.
    pub fn draw(&self, look: Look, size: Option<(u32, u32)>) -> Result<Drawing, Error> {
        let scene = layout::compose(self, look, size);
        let (width, height) = scene.size;
        Ok(Drawing { svg: render::svg(&scene)?, width, height, areas: scene.areas })
    }

    /// What the paper look prints below the plot, for a window to print itself.
    pub fn printed_notes(&self) -> Vec<String> {
        layout::notes(self)
    }

    /// The paper look at three times its size. A character that Inter lacks is taken from the system's fonts.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        render::png(&layout::compose(self, Look::Paper, None))
    }
}
