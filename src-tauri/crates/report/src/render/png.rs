//! Turns a figure's SVG into a PNG, with resvg.

use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, FaceInfo, Source, Style, Weight};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

use crate::Error;

const ZOOM: u32 = 3;
/// 96 to the inch, so that a document places the PNG at the size of the SVG.
const PIXELS_PER_METRE: u32 = 3780;
/// The layout measured its labels in the built-in font, at that font's default optical size.
const STYLE: &str = "text { font-family: 'Inter Variable'; font-optical-sizing: none }";

/// The built-in font, then the system's for the characters that it lacks.
static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let (mut fonts, mut system) = (Database::new(), Database::new());
        fonts.load_font_source(Source::Binary(Arc::new(damascene_fonts_inter::INTER_VARIABLE)));
        system.load_system_fonts();
        // resvg falls back on the first face that has the character, even a bold or an italic one.
        let is_regular = |face: &FaceInfo| face.weight == Weight::NORMAL && face.style == Style::Normal;
        let mut faces = Vec::from_iter(system.faces().cloned());
        faces.sort_by_key(|face| (!is_regular(face), !face.post_script_name.contains("Sans")));
        for face in faces {
            fonts.push_face_info(face);
        }
        fonts
    })
});

pub fn of_svg(svg: &str, (width, height): (u32, u32)) -> Result<Vec<u8>, Error> {
    let options = Options { style_sheet: Some(STYLE.into()), ..Options::default() };
    let tree = Tree::from_str(svg, &options, &Resolvers { font: &*FONTS, ..Resolvers::default() })
        .map_err(|error| Error::Draw(error.to_string()))?;
    let mut pixmap =
        Pixmap::new(width * ZOOM, height * ZOOM).ok_or_else(|| Error::Draw("it is too large".into()))?;
    resvg::render(&tree, Transform::from_scale(ZOOM as f32, ZOOM as f32), &mut pixmap.as_mut());
    encode(&pixmap)
}

/// The ground must be opaque, as tiny-skia premultiplies alpha and PNG does not.
fn encode(pixmap: &Pixmap) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    let density = PIXELS_PER_METRE * ZOOM;
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Up);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: density,
        yppu: density,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(bytes)
}
