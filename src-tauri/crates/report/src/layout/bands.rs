//! Where groups and their marks go, and the names and the axis around them.

use plotters::style::text_anchor::HPos;

use super::axes;
use super::groups::{Arrangement, COLUMN_GAP, FILLED, Groups};
use super::scale::{Extent, Scale};
use crate::font::Font;
use crate::scene::{Rect, Scene, Spot};
use crate::theme::Ink;
use crate::{Axis, Range, text};

const WIDEST_SLOT: f64 = 56.0;
const TALLEST_SLOT: f64 = 26.0;
const NAME_GAP: f64 = 8.0;
const LEADING: f64 = 13.5;

/// Groups with room of their own. *Across* runs from group to group, and *along* with the values.
pub struct Bands<'a> {
    groups: &'a Groups,
    arrangement: Arrangement,
    font: Font,
    frame: Rect,
    plot: Rect,
    pub scale: Scale,
}

impl<'a> Bands<'a> {
    pub fn new(groups: &'a Groups, axis: &Axis, extent: &Extent, frame: Rect) -> Self {
        let mut scale = Scale::from_zero(axis, extent, axes::steps_up(frame));
        let arrangement = groups.arrangement(frame, axes::left_room(&scale));
        let column = (frame.width() - axes::left_room(&scale)) / groups.count();
        let is_roomy = match arrangement {
            Arrangement::Columns => groups.names_fit(Font::LABEL, column - 4.0),
            Arrangement::Rows => frame.width() >= 600.0,
            Arrangement::Crowded => false,
        };
        let font = if is_roomy { Font::LABEL } else { Font::SMALL };
        let mut bands = Self { groups, arrangement, font, frame, plot: frame, scale };
        let one_line = || font.widest(groups.names.iter().map(text::joined));
        if bands.in_rows() {
            let names = if (frame.height() - 40.0) / groups.count() >= 2.0 * LEADING {
                groups.widest_name(font)
            } else {
                one_line()
            };
            bands.plot.left += (names.min(frame.width() * 0.55) + NAME_GAP).ceil();
            scale = Scale::from_zero(axis, extent, axes::steps_across(bands.plot.width() + 50.0).min(6.0));
            bands.plot.right -= axes::right_room(&scale);
            bands.plot.bottom -= axes::bottom_room(&scale);
            scale.pixels = (bands.plot.left, bands.plot.right);
            bands.scale = scale;
        } else {
            bands.plot.left += axes::left_room(&bands.scale);
            bands.plot.top += axes::TOP_ROOM;
            let names = if arrangement == Arrangement::Crowded {
                one_line().min(frame.height() * 0.4)
            } else {
                let lines = groups.names.iter().map(|name| bands.column_name(name).len());
                lines.max().unwrap_or(0) as f64 * LEADING
            };
            bands.plot.bottom -= names.ceil() + 7.0;
            bands.scale.pixels = (bands.plot.bottom, bands.plot.top);
        }
        bands
    }

    pub fn in_rows(&self) -> bool {
        self.arrangement == Arrangement::Rows
    }

    /// 1 or −1: the way in which pixels go as values rise.
    pub fn rising(&self) -> f64 {
        if self.in_rows() { 1.0 } else { -1.0 }
    }

    pub fn length(&self) -> f64 {
        (self.scale.pixels.1 - self.scale.pixels.0).abs()
    }

    fn band(&self) -> f64 {
        (if self.in_rows() { self.plot.height() } else { self.plot.width() }) / self.groups.count()
    }

    /// The room for one mark.
    pub fn slot(&self) -> f64 {
        let most = if self.in_rows() { TALLEST_SLOT } else { WIDEST_SLOT };
        (self.band() * FILLED / self.groups.slots()).min(most)
    }

    fn middle(&self, group: usize) -> f64 {
        (if self.in_rows() { self.plot.top } else { self.plot.left }) + (group as f64 + 0.5) * self.band()
    }

    /// Each mark, and where it is across.
    pub fn places(&self) -> Vec<(usize, f64)> {
        let slot = self.slot();
        let groups = self.groups.members.iter().enumerate();
        groups
            .flat_map(|(group, members)| {
                let first = self.middle(group) - (members.len() as f64 - 1.0) * slot / 2.0;
                members.iter().enumerate().map(move |(n, &mark)| (mark, first + n as f64 * slot))
            })
            .collect()
    }

    pub fn spot(&self, across: f64, along: f64) -> Spot {
        if self.in_rows() { (along, across) } else { (across, along) }
    }

    /// The whole length of a slot, so that a short mark is as easy to point at as a long one.
    pub fn lane(&self, across: f64) -> Rect {
        let (half, plot) = (self.slot() / 2.0, self.plot);
        let (from, to) = if self.in_rows() { (plot.left, plot.right) } else { (plot.top, plot.bottom) };
        Rect::between(self.spot(across - half, from), self.spot(across + half, to))
    }

    /// Shortens the scale, if it must, to leave `room` beyond `value`.
    pub fn leave_room(&mut self, value: f64, room: f64) {
        let edge = if self.in_rows() { self.frame.right } else { self.frame.top };
        let start = self.scale.pixels.0;
        let length = ((edge - start).abs() - room).max(1.0) / self.scale.share(value).max(1e-9);
        self.scale.pixels.1 = start + self.rising() * length.min(self.length());
    }

    /// Half a whisker, from the estimate to one end of its interval. An end that the axis cuts off has no cap.
    pub fn whisker(&self, scene: &mut Scene, across: f64, (from, end): Range, ink: Ink) {
        let slot = self.slot();
        let (cap, width) = ((slot * 0.16).min(4.0), (slot * 0.12).clamp(0.3, 1.1));
        scene.stroke([from, end].map(|value| self.spot(across, self.scale.at(value))), width, ink);
        if self.scale.holds(end) && slot >= 8.0 {
            scene.stroke([-cap, cap].map(|side| self.spot(across + side, self.scale.at(end))), width, ink);
        }
    }

    /// Writes `text` just beyond `along`.
    pub fn label(&self, scene: &mut Scene, text: &str, (across, along): Spot, font: Font, turned: bool) {
        let ink = scene.theme.soft;
        if self.in_rows() {
            scene.label(text, (along + 4.0, across), HPos::Left, font, ink);
        } else if turned {
            scene.turned_label(text, (across, along - 4.0), HPos::Left, font, ink);
        } else {
            scene.label(text, (across, along - 3.0 - font.size / 2.0), HPos::Center, font, ink);
        }
    }

    pub fn draw_axes(&self, scene: &mut Scene) {
        if self.in_rows() {
            axes::draw_bottom(scene, &self.scale, self.frame, self.plot);
        } else {
            axes::draw_left(scene, &self.scale, self.frame, self.plot);
        }
        let (theme, plot) = (scene.theme, self.plot);
        let ink = |line: usize| if line == 0 { theme.ink } else { theme.muted };
        let names = text::Names::new(self.groups.names.iter().flatten());
        // Where names would touch, only every so many are written.
        let stride = if self.arrangement == Arrangement::Columns {
            1.0
        } else {
            (self.font.size / self.band()).ceil()
        };
        for (group, name) in self.groups.names.iter().enumerate().step_by(stride as usize) {
            let middle = self.middle(group);
            if self.arrangement == Arrangement::Columns {
                for (row, (line, piece)) in self.column_name(name).into_iter().enumerate() {
                    let at = (middle, plot.bottom + 6.0 + (row as f64 + 0.5) * LEADING);
                    scene.label(piece, at, HPos::Center, self.font, ink(line));
                }
                continue;
            }
            let lines = if self.band() >= 2.0 * LEADING { name.clone() } else { vec![text::joined(name)] };
            for (line, whole) in lines.iter().enumerate() {
                let across = middle + (line as f64 - (lines.len() as f64 - 1.0) / 2.0) * (LEADING - 1.0);
                if self.in_rows() {
                    let piece = names.shorten(whole, self.font, plot.left - NAME_GAP - self.frame.left);
                    scene.label(piece, (plot.left - NAME_GAP, across), HPos::Right, self.font, ink(line));
                } else if across + self.font.size / 2.0 <= self.frame.right {
                    let piece = names.shorten(whole, self.font, self.frame.bottom - plot.bottom - 7.0);
                    scene.turned_label(piece, (across, plot.bottom + 7.0), HPos::Right, self.font, ink(line));
                }
            }
        }
    }

    /// The rows under a column, each with the line of the name that it comes from.
    fn column_name(&self, name: &[String]) -> Vec<(usize, String)> {
        let most = if self.frame.height() < 150.0 { 1 } else { 2 };
        let wrapped = name.iter().map(|line| text::wrap(line, self.font, self.band() - COLUMN_GAP, most));
        wrapped.enumerate().flat_map(|(line, rows)| rows.into_iter().map(move |row| (line, row))).collect()
    }
}
