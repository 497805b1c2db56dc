//! The page: a title, a legend, a plot and notes, from top to bottom.

mod axes;
mod bands;
mod bars;
mod groups;
mod legend;
mod lines;
mod marker;
mod scale;
mod scatter;
mod strips;
#[cfg(test)]
mod tests;

use plotters::style::text_anchor::HPos;

use crate::font::Font;
use crate::scene::{Rect, Scene};
use crate::theme::{Ink, Theme};
use crate::{Chart, Figure, Look, text};

const SMALLEST: (u32, u32) = (200, 160);
const LARGEST: u32 = 4096;
/// The legend and the notes give way before the plot gets lower than this.
const LOWEST_PLOT: f64 = 84.0;
const NOTE_LEADING: f64 = 15.0;
const MOST_NOTE_LINES: usize = 40;

/// A chart, without the marks that cannot be placed.
trait Plot {
    fn is_empty(&self) -> bool;
    /// The width and height that suit it, axes included.
    fn natural_size(&self) -> (f64, f64);
    /// A list for each thing that the legend explains.
    fn keys(&self, theme: &Theme) -> Vec<Vec<legend::Key>>;
    /// What the reader must know was left out.
    fn caveat(&self) -> Option<String> {
        None
    }
    fn draw(&self, scene: &mut Scene, frame: Rect);
}

fn plot(chart: &Chart) -> Box<dyn Plot + '_> {
    match chart {
        Chart::Bars { axis, groups, series, bars, parts } => {
            Box::new(bars::Bars::new(axis, groups, series, bars, parts.as_ref()))
        }
        Chart::Strips { axis, groups, series, strips } => {
            Box::new(strips::Strips::new(axis, groups, series, strips))
        }
        Chart::Scatter { x, y, groups, series, points } => {
            Box::new(scatter::Scatter { x, y, groups, series, points })
        }
        Chart::Lines { x, y, lines } => Box::new(lines::Lines { x, y, lines }),
    }
}

/// The figure's notes, and what the plot had to leave out.
pub fn notes(figure: &Figure) -> Vec<String> {
    figure.notes.iter().cloned().chain(plot(&figure.chart).caveat()).collect()
}

pub fn compose(figure: &Figure, look: Look, size: Option<(u32, u32)>) -> Scene {
    let plot = plot(&figure.chart);
    let theme = Theme::of(look);
    let mut scene = Scene::new(theme);
    let margin = if look == Look::Paper { 18.0 } else { 2.0 };
    let size = size.map(|(w, h)| (w.clamp(SMALLEST.0, LARGEST) as f64, h.clamp(SMALLEST.1, LARGEST) as f64));
    let natural = if plot.is_empty() { (440.0, 120.0) } else { plot.natural_size() };
    let width = size.map_or(natural.0.ceil() + 2.0 * margin, |size| size.0);
    let limit = size.map_or(LARGEST as f64, |size| size.1);
    let mut frame = Rect::between((0.0, 0.0), (width, limit)).grown(-margin);
    // Long lines show most how much wider a viewer's fallback font is.
    let prose_width = frame.width() * 0.95;

    let mut notes = Vec::new();
    if look == Look::Paper {
        let most = if limit < 300.0 { 1 } else { 3 };
        let title = text::wrap(&text::prose(&figure.title), Font::TITLE, prose_width, most);
        frame.top += paragraph(&mut scene, &title, frame, Font::TITLE, 20.0, theme.ink);
        frame.top += if title.is_empty() { 0.0 } else { 8.0 };
        let most = ((room(frame, 0.25) - 10.0) / NOTE_LEADING) as usize;
        let all = figure.notes.iter().cloned().chain(plot.caveat());
        notes = wrap_notes(all, prose_width, most.min(MOST_NOTE_LINES));
    }
    let notes_height = if notes.is_empty() { 0.0 } else { notes.len() as f64 * NOTE_LEADING + 10.0 };
    frame.bottom -= notes_height;

    if !plot.is_empty() {
        frame.top += legend::draw(&mut scene, plot.keys(&theme), frame, room(frame, 0.38));
    }
    if size.is_none() {
        frame.bottom = frame.bottom.min(frame.top + natural.1).ceil();
    }
    if plot.is_empty() {
        let middle = (width / 2.0, (frame.top + frame.bottom) / 2.0);
        scene.label("No data to show", middle, HPos::Center, Font::LABEL, theme.muted);
    } else {
        plot.draw(&mut scene, frame);
    }
    paragraph(
        &mut scene,
        &notes,
        Rect { top: frame.bottom + 10.0, ..frame },
        Font::SMALL,
        NOTE_LEADING,
        theme.muted,
    );
    scene.size = (width as u32, (frame.bottom + notes_height + margin) as u32);
    scene.clear_grid_behind_labels();
    scene
}

/// The height that can be taken from the plot, up to a share of the frame.
fn room(frame: Rect, share: f64) -> f64 {
    (frame.height() * share).min(frame.height() - LOWEST_PLOT)
}

fn wrap_notes(notes: impl Iterator<Item = String>, width: f64, most: usize) -> Vec<String> {
    let wrapped = notes.flat_map(|note| text::wrap(&text::prose(&note), Font::SMALL, width, usize::MAX));
    let mut lines: Vec<String> = wrapped.take(most + 1).collect();
    if lines.len() > most {
        lines.truncate(most);
        if let Some(last) = lines.last_mut() {
            while Font::SMALL.width(&format!("{last}…")) > width && last.pop().is_some() {}
            last.push('…');
        }
    }
    lines
}

/// Returns its height.
fn paragraph(scene: &mut Scene, lines: &[String], frame: Rect, font: Font, leading: f64, ink: Ink) -> f64 {
    for (row, line) in lines.iter().enumerate() {
        scene.label(line, (frame.left, frame.top + (row as f64 + 0.5) * leading), HPos::Left, font, ink);
    }
    lines.len() as f64 * leading
}

/// A mark's name, if it has one, and then what it shows.
fn tooltip(name: String, detail: String) -> String {
    if name.is_empty() { detail } else { format!("{name}: {detail}") }
}
