//! Grouped bars.

use super::bands::Bands;
use super::groups::Groups;
use super::legend::{self, Key, Swatch};
use super::scale::Extent;
use super::{Plot, tooltip};
use crate::font::Font;
use crate::number::{known, known_range};
use crate::scene::{Rect, Scene, Shape, Spot};
use crate::theme::Theme;
use crate::{Axis, Bar, Look, Range, Series, Unit, text};

/// Zero is a sliver, which tells it from no bar at all.
const SHORTEST: f64 = 1.5;
const UNKNOWN_LENGTH: f64 = 10.0;
const UPPER_TINT: f64 = 0.48;

pub struct Bars<'a> {
    axis: &'a Axis,
    groups: Groups,
    series: &'a [Series],
    bars: &'a [Bar],
    parts: Option<&'a (String, String)>,
}

/// How the values are written at the ends of the bars.
#[derive(Clone, Copy)]
struct Lettering {
    /// With none, only the signs for unknown and for a lower bound are written.
    digits: Option<i32>,
    font: Font,
    turned: bool,
}

/// Best first.
const LETTERINGS: [Lettering; 8] = [
    Lettering { digits: Some(3), font: Font::SMALL, turned: false },
    Lettering { digits: Some(2), font: Font::SMALL, turned: false },
    Lettering { digits: Some(3), font: Font::TINY, turned: false },
    Lettering { digits: Some(2), font: Font::TINY, turned: false },
    Lettering { digits: Some(3), font: Font::TINY, turned: true },
    Lettering { digits: Some(2), font: Font::TINY, turned: true },
    Lettering { digits: None, font: Font::TINY, turned: false },
    Lettering { digits: None, font: Font::SIGN, turned: false },
];

impl<'a> Bars<'a> {
    pub fn new(
        axis: &'a Axis,
        groups: &[Vec<String>],
        series: &'a [Series],
        bars: &'a [Bar],
        parts: Option<&'a (String, String)>,
    ) -> Self {
        let groups = Groups::new(groups, series.len(), bars.iter().map(|bar| (bar.group, bar.series)));
        Self { axis, groups, series, bars, parts }
    }

    fn shown(&self) -> impl Iterator<Item = &Bar> {
        self.groups.marks().map(|mark| &self.bars[mark])
    }

    fn label(&self, bar: &Bar, lettering: Lettering) -> String {
        let Some(value) = known(bar.value) else { return "?".into() };
        // Under a dollar, the leading zeros take the room of a digit.
        let most = if self.axis.unit == Unit::Dollars && value.abs() < 1.0 { 2 } else { 3 };
        let number =
            lettering.digits.map_or_else(String::new, |digits| self.axis.unit.brief(value, digits.min(most)));
        if bar.at_least { format!("≥{number}") } else { number }
    }

    /// The first lettering that fits every bar, and the room that it takes beyond one.
    fn lettering(&self, bands: &Bands) -> Option<(Lettering, f64)> {
        LETTERINGS.into_iter().find_map(|lettering| {
            let width = lettering.font.widest(self.shown().map(|bar| self.label(bar, lettering)));
            let height = lettering.font.size;
            let (across, along) =
                if bands.in_rows() || lettering.turned { (height, width) } else { (width, height) };
            let room = along + 4.0;
            (across + 0.5 <= bands.slot() && room <= bands.length() * 0.4).then_some((lettering, room))
        })
    }

    /// A bar of a stacked chart whose parts are not known must not pass for one that is all lower part.
    fn is_unsplit(&self, bar: &Bar) -> bool {
        self.parts.is_some()
            && lower_part(bar).is_none()
            && known(bar.value).is_some_and(|value| value != 0.0)
    }

    /// Returns how far along the bar and its whisker reach.
    fn draw_bar(&self, scene: &mut Scene, bands: &Bands, bar: &Bar, across: f64) -> f64 {
        let theme = scene.theme;
        let ink = theme.colour(self.series[bar.series].colour);
        let half = (bands.slot() - (bands.slot() * 0.12).min(3.0)) / 2.0;
        let zero = bands.scale.at(0.0);
        let Some(value) = known(bar.value) else {
            let end = zero + bands.rising() * UNKNOWN_LENGTH.min(free_length(bands));
            let path = block(bands, across, half * 0.94, (zero, end), 0.0);
            scene.shapes.push(Shape::Stroke { path, width: 1.0, dash: Some((2.5, 2.0)), ink });
            return end;
        };
        let way = if value < 0.0 { -bands.rising() } else { bands.rising() };
        let end = zero + way * (bands.scale.at(value) - zero).abs().max(SHORTEST);
        let whole = block(bands, across, half, (zero, end), 2.0);
        if self.is_unsplit(bar) {
            scene.fill(whole, theme.tint(ink, 0.1));
            scene.outline(
                block(bands, across, (half - 0.6).max(0.0), (zero, end - way * 0.6), 1.5),
                1.2,
                ink,
            );
        } else if let Some(lower) = lower_part(bar).filter(|&lower| lower < value) {
            scene.fill(whole, theme.tint(ink, UPPER_TINT));
            scene.fill(block(bands, across, half, (zero, bands.scale.at(lower)), 0.0), ink);
        } else {
            scene.fill(whole, ink);
        }
        if let Some((low, high)) = known_range(bar.interval).filter(|(low, high)| low < high) {
            // The dark look's bars are bright, and its ink would be lost on them.
            let is_on_bright =
                theme.look == Look::Dark && self.parts.is_none() && (0.0..value).contains(&low);
            let from = value.clamp(low, high);
            bands.whisker(scene, across, (from, low), if is_on_bright { theme.ground } else { theme.ink });
            bands.whisker(scene, across, (from, high), theme.ink);
        }
        let reach = bands.scale.at(reach(bar));
        if (end - reach) * bands.rising() > 0.0 { end } else { reach }
    }

    fn describe(&self, bar: &Bar) -> String {
        let unit = self.axis.unit;
        let detail = known(bar.value).map_or("unknown".into(), |value| {
            let sign = if bar.at_least { "≥ " } else { "" };
            let parts = self.parts.zip(lower_part(bar)).map_or_else(String::new, |((lower, upper), part)| {
                let (lower, upper) = (text::name(lower), text::name(upper));
                format!("; {lower} {}, {upper} {}", unit.full(part, None), unit.full(value - part, None))
            });
            format!("{sign}{}{parts}", unit.full(value, known_range(bar.interval)))
        });
        tooltip(self.groups.name(bar.group, &self.series[bar.series].name), detail)
    }
}

impl Plot for Bars<'_> {
    fn is_empty(&self) -> bool {
        self.shown().next().is_none()
    }

    fn natural_size(&self) -> (f64, f64) {
        self.groups.natural_size()
    }

    fn keys(&self, theme: &Theme) -> Vec<Vec<Key>> {
        let mut kinds = Vec::new();
        if let Some((lower, upper)) = self.parts.filter(|_| self.shown().any(|bar| lower_part(bar).is_some()))
        {
            kinds.push(Key::new(lower, Swatch::Block(theme.soft)));
            kinds.push(Key::new(upper, Swatch::Block(theme.tint(theme.soft, UPPER_TINT * 0.8))));
        }
        if self.shown().any(|bar| self.is_unsplit(bar)) {
            kinds.push(Key::new("Not split", Swatch::Frame { dashed: false }));
        }
        if self.shown().any(|bar| known(bar.value).is_none()) {
            kinds.push(Key::new("Unknown", Swatch::Frame { dashed: true }));
        }
        vec![legend::of_series(self.series, self.shown().map(|bar| bar.series), theme), kinds]
    }

    fn draw(&self, scene: &mut Scene, frame: Rect) {
        let mut extent = Extent::default();
        for bar in self.shown() {
            if let Some(value) = known(bar.value) {
                extent.add(value, known_range(bar.interval));
            }
        }
        let mut bands = Bands::new(&self.groups, self.axis, &extent, frame);
        if self.shown().all(|bar| known(bar.value).is_none()) {
            bands.scale.ticks.truncate(1);
        }
        let lettering = self.lettering(&bands);
        let room = lettering.map_or(5.0, |(_, room)| room) + SHORTEST;
        bands.leave_room(self.shown().map(reach).fold(0.0, f64::max), room);
        bands.draw_axes(scene);
        for (mark, across) in bands.places() {
            let bar = &self.bars[mark];
            let end = self.draw_bar(scene, &bands, bar, across);
            if let Some((lettering, _)) = lettering {
                bands.label(
                    scene,
                    &self.label(bar, lettering),
                    (across, end),
                    lettering.font,
                    lettering.turned,
                );
            } else if bar.at_least {
                // Too narrow for a sign, so an arrowhead says that there is more.
                let half = bands.slot().min(8.0) / 2.0;
                let head = [(-half, 1.0), (0.0, 5.0), (half, 1.0)];
                let head = head.map(|(side, out)| bands.spot(across + side, end + bands.rising() * out));
                scene.fill(head.into(), scene.theme.soft);
            }
            scene.area(bands.lane(across), mark, self.describe(bar));
        }
    }
}

fn lower_part(bar: &Bar) -> Option<f64> {
    let value = known(bar.value).filter(|&value| value >= 0.0)?;
    Some(known(bar.lower_part)?.max(0.0).min(value))
}

/// The highest value that a bar or its whisker touches.
fn reach(bar: &Bar) -> f64 {
    let high = known_range(bar.interval).filter(|(low, high)| low < high).map_or(0.0, |(_, high)| high);
    known(bar.value).map_or(0.0, |value| value.max(high).max(0.0))
}

/// What a stub may take of the scale above zero, and still leave room for its sign.
fn free_length(bands: &Bands) -> f64 {
    (bands.scale.pixels.1 - bands.scale.at(0.0)).abs() * 0.25
}

/// A bar's outline, rounded at its far end.
fn block(bands: &Bands, across: f64, half: f64, (start, end): Range, radius: f64) -> Vec<Spot> {
    let radius = if half < 3.0 { 0.0 } else { radius.min((end - start).abs() / 2.0) };
    let back = (start - end).signum() * radius;
    let arc: &[Spot] =
        if radius > 0.0 { &[(0.0, 1.0), (0.13, 0.5), (0.5, 0.13), (1.0, 0.0)] } else { &[(0.0, 0.0)] };
    let side = |sign: f64| {
        let corner = arc.iter().map(move |(inward, down)| (half - inward * radius, end + down * back));
        [(half, start)]
            .into_iter()
            .chain(corner)
            .map(move |(out, along)| bands.spot(across + sign * out, along))
    };
    side(-1.0).chain(side(1.0).rev()).collect()
}
