//! Figures as SVG and PNG, tables as CSV, and documents as Markdown and LaTeX.
//!
//! `layout` turns a figure into a scene of shapes, and `render` paints that with plotters. plotters'
//! own axes and legends are not used, as they neither wrap nor shorten a label.

mod document;
mod drawing;
mod error;
mod figure;
mod font;
mod layout;
mod number;
mod render;
mod scene;
mod table;
mod text;
mod theme;

pub use document::{Block, CrossTable};
pub use document::{
    latex::{latex, latex_fragment},
    markdown::markdown,
};
pub use drawing::{Area, Drawing, Look};
pub use error::Error;
pub use figure::{Axis, Bar, Chart, Figure, Line, Point, Range, Series, Strip, Unit};
pub use table::{CsvWriter, Table, Value, unguarded};
