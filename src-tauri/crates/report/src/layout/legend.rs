//! The legend: on one line if it fits, and else in columns.

use std::collections::BTreeSet;

use plotters::style::text_anchor::HPos;

use super::marker;
use crate::font::Font;
use crate::scene::{Rect, Scene, Shape, Spot};
use crate::theme::{Ink, Theme};
use crate::{Series, text};

const FONT: Font = Font::LABEL;
const ROW: f64 = 17.0;
const KEY_GAP: f64 = 13.0;
const LIST_GAP: f64 = 12.0;
const GAP_BELOW: f64 = 9.0;
const NARROWEST_COLUMN: f64 = 120.0;
const MOST_ROWS: usize = 24;

#[derive(Clone, Copy)]
pub enum Swatch {
    Block(Ink),
    Frame { dashed: bool },
    Line { ink: Ink, dashed: bool },
    Marker(usize),
}

pub struct Key {
    name: String,
    swatch: Swatch,
}

impl Key {
    pub fn new(name: &str, swatch: Swatch) -> Self {
        Self { name: text::name(name), swatch }
    }

    fn indent(&self) -> f64 {
        if matches!(self.swatch, Swatch::Line { .. }) { 23.0 } else { 15.0 }
    }

    fn width(&self) -> f64 {
        self.indent() + FONT.width(&self.name) + KEY_GAP
    }
}

/// A key for each series that is used.
pub fn of_series(series: &[Series], used: impl Iterator<Item = usize>, theme: &Theme) -> Vec<Key> {
    let used = used.collect::<BTreeSet<_>>().into_iter().map(|index| &series[index]);
    used.map(|series| Key::new(&series.name, Swatch::Block(theme.colour(series.colour)))).collect()
}

/// A key, its distance from the left, and the width that it may take.
type Row<'a> = Vec<(&'a Key, f64, f64)>;

/// Draws at the top of `frame`, no taller than `room`, and returns the height that it took.
pub fn draw(scene: &mut Scene, mut lists: Vec<Vec<Key>>, frame: Rect, room: f64) -> f64 {
    lists.iter_mut().for_each(|list| list.retain(|key| !key.name.is_empty()));
    lists.retain(|list| !list.is_empty());
    let most = (((room - GAP_BELOW) / ROW) as usize).min(MOST_ROWS);
    if lists.is_empty() || most == 0 {
        return 0.0;
    }
    // The last key of a row needs no gap after it.
    let width = frame.width() + KEY_GAP;
    let mut rows = arrange(&lists, width, 1);
    for columns in 2..=(width / NARROWEST_COLUMN) as usize {
        if rows.len() > most {
            rows = arrange(&lists, width, columns);
        }
    }
    let y = |row: usize| frame.top + (row as f64 + 0.5) * ROW;
    if rows.len() > most {
        rows.truncate(most);
        let left = rows[most - 1].pop().map_or(0.0, |(_, left, _)| left);
        let hidden = lists.iter().map(Vec::len).sum::<usize>() - rows.iter().map(Vec::len).sum::<usize>();
        let more = text::shorten(&format!("+{hidden} more"), FONT, frame.width() - left);
        scene.label(more, (frame.left + left, y(most - 1)), HPos::Left, FONT, scene.theme.muted);
    }
    let names = text::Names::new(lists.iter().flatten().map(|key| &key.name));
    for (row, keys) in rows.iter().enumerate() {
        for &(key, left, width) in keys {
            let left = (frame.left + left).round();
            swatch(scene, key.swatch, (left, y(row)));
            let name = names.shorten(&key.name, FONT, width - key.indent() - KEY_GAP + 0.01);
            scene.label(name, (left + key.indent(), y(row)), HPos::Left, FONT, scene.theme.soft);
        }
    }
    rows.len() as f64 * ROW + GAP_BELOW
}

/// Names are shortened only to make `least_columns` columns.
fn arrange(lists: &[Vec<Key>], width: f64, least_columns: usize) -> Vec<Row<'_>> {
    let mut rows: Vec<Row> = Vec::new();
    let mut left = f64::INFINITY;
    for list in lists {
        let length: f64 = list.iter().map(Key::width).sum();
        if length > width {
            let column = list.iter().map(Key::width).fold(0.0, f64::max).min(width / least_columns as f64);
            for keys in list.chunks((width / column + 1e-6) as usize) {
                rows.push(keys.iter().enumerate().map(|(n, key)| (key, n as f64 * column, column)).collect());
            }
            left = rows.last().map_or(0, Vec::len) as f64 * column;
            continue;
        }
        let mut row = if left + length <= width { rows.pop().unwrap_or_default() } else { Row::new() };
        if row.is_empty() {
            left = 0.0;
        }
        for key in list {
            row.push((key, left, key.width()));
            left += key.width();
        }
        rows.push(row);
        left += LIST_GAP;
    }
    rows
}

fn swatch(scene: &mut Scene, swatch: Swatch, (left, y): Spot) {
    let square = Rect::between((left, y - 4.5), (left + 10.0, y + 5.5));
    let soft = scene.theme.soft;
    match swatch {
        Swatch::Block(ink) => {
            // A thick outline with round joins rounds the corners.
            scene.fill(square.grown(-1.0).corners(), ink);
            scene.outline(square.grown(-2.0).corners(), 4.0, ink);
        }
        Swatch::Frame { dashed } => {
            let mut path = square.grown(-0.5).corners();
            path.push(path[0]);
            scene.shapes.push(Shape::Stroke {
                path,
                width: 1.0,
                dash: dashed.then_some((2.5, 2.0)),
                ink: soft,
            });
        }
        Swatch::Line { ink, dashed } => {
            let path = vec![(left, y + 0.5), (left + 18.0, y + 0.5)];
            scene.shapes.push(Shape::Stroke { path, width: 2.0, dash: dashed.then_some((4.5, 2.2)), ink });
        }
        Swatch::Marker(index) => marker::draw(scene, index, (left + 5.0, y), 4.0, soft),
    }
}
