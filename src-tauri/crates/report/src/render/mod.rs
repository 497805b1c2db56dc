//! Painting a scene with plotters.

mod png;

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{Pos, VPos};

use crate::scene::{Label, Scene, Shape, Spot};
use crate::{Error, Look};

/// plotters counts in whole units, so a pixel is made of ten.
const UNITS_PER_PIXEL: u32 = 10;
/// plotters takes a font's size for the height of a line, and divides by this.
const LINE_PER_EM: f64 = 1.24;
/// plotters centres text on its small letters. In ems, their middle is this far below that of capitals.
const SMALL_LETTER_DROP: f64 = 0.09;

pub fn svg(scene: &Scene) -> Result<String, Error> {
    let mut document = String::new();
    paint(scene, SVGBackend::with_string(&mut document, extent(scene)))?;
    // The root element is replaced by one that measures in pixels.
    let shapes = document.split_once('>').map_or("", |(_, rest)| rest).trim_end().trim_end_matches("</svg>");
    let (width, height) = scene.size;
    let scale = 1.0 / UNITS_PER_PIXEL as f64;
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<g transform=\"scale({scale})\" stroke-linejoin=\"round\" \
         text-rendering=\"geometricPrecision\">{shapes}</g>\n</svg>\n"
    ))
}

pub fn png(scene: &Scene) -> Result<Vec<u8>, Error> {
    png::of_svg(&svg(scene)?, scene.size)
}

fn paint(scene: &Scene, backend: SVGBackend) -> Result<(), Error> {
    let area = backend.into_drawing_area();
    let painted = || {
        if scene.theme.look == Look::Paper {
            let (width, height) = extent(scene);
            area.draw(&Polygon::new(
                [(0, 0), (width, 0), (width, height), (0, height)].map(|(x, y)| (x as i32, y as i32)),
                scene.theme.ground,
            ))?;
        }
        for line in &scene.grid {
            let ends = points(&[(line.left, line.top), (line.right, line.bottom)]);
            area.draw(&PathElement::new(ends, scene.theme.grid.stroke_width(UNITS_PER_PIXEL)))?;
        }
        for shape in &scene.shapes {
            match shape {
                Shape::Fill { corners, ink } => area.draw(&Polygon::new(points(corners), ink)),
                Shape::Dot { centre, radius, ink } => {
                    area.draw(&Circle::new(point(*centre), units(*radius), ink.filled()))
                }
                Shape::Stroke { path, width, dash, ink } => {
                    let (path, style) = (points(path), ink.stroke_width(units(*width) as u32));
                    match *dash {
                        Some((on, off)) => {
                            area.draw(&DashedPathElement::new(path, units(on), units(off), style))
                        }
                        None => area.draw(&PathElement::new(path, style)),
                    }
                }
            }?;
        }
        for label in scene.labels.iter().filter(|label| !label.text.is_empty()) {
            let ((x, y), drop) = (label.at, label.font.size * SMALL_LETTER_DROP);
            let at = if label.turned { (x + drop, y) } else { (x, y + drop) };
            area.draw_text(&label.text, &text_style(label, scene.theme.font_family()), point(at))?;
        }
        area.present()
    };
    painted().map_err(|error| Error::Draw(error.to_string()))
}

fn text_style(label: &Label, family: &'static str) -> TextStyle<'static> {
    let size = units(label.font.size) as f64 * LINE_PER_EM;
    let weight = if label.font.bold { FontStyle::Bold } else { FontStyle::Normal };
    let turn = if label.turned { FontTransform::Rotate270 } else { FontTransform::None };
    let font = FontDesc::new(FontFamily::Name(family), size, weight).transform(turn);
    font.color(&label.ink).pos(Pos::new(label.anchor, VPos::Center))
}

fn extent(scene: &Scene) -> (u32, u32) {
    (scene.size.0 * UNITS_PER_PIXEL, scene.size.1 * UNITS_PER_PIXEL)
}

fn units(pixels: f64) -> i32 {
    (pixels * UNITS_PER_PIXEL as f64).round() as i32
}

fn point((x, y): Spot) -> (i32, i32) {
    (units(x), units(y))
}

fn points(spots: &[Spot]) -> Vec<(i32, i32)> {
    spots.iter().copied().map(point).collect()
}
