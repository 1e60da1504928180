//! Turns a figure's SVG into a file of any format.

use super::canvas::{Canvas, PageData, escape};
use super::style::PIXELS_PER_INCH;
use super::{Figure, Style};
use crate::atomic::{self, WriteError};
use crate::fault::{Fault, Faulty};
use crate::formats::{FigureFormat, NotAFigure};
use resvg::{tiny_skia, usvg};
use std::path::Path;

const DOTS_PER_INCH: f64 = 300.0;
/// A poster-sized PNG gets a lower resolution, rather than gigabytes of memory.
const MAX_PIXELS: f64 = 40e6;

/// A figure could not be saved.
#[derive(Debug, thiserror::Error)]
pub enum PlotError {
    /// The file's name does not say which format to write.
    #[error(transparent)]
    Format(#[from] NotAFigure),
    /// The figure has more shapes than can be converted.
    #[error("cannot convert the figure ({0}); select fewer cells, or save it as .svg")]
    Conversion(String),
    /// The file cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Faulty for PlotError {
    fn fault(&self) -> Fault {
        match self {
            PlotError::Write(error) => error.fault(),
            _ => Fault::Usage,
        }
    }
}

/// Checks, before any work starts, that a figure could be saved to `path`.
pub fn check_target(path: &Path) -> Result<(), PlotError> {
    FigureFormat::of(path)?;
    Ok(atomic::check_writable(path)?)
}

impl Figure {
    /// Writes the figure atomically, in the format that the ending of `path` names.
    pub fn save(&self, path: &Path, style: Style) -> Result<(), PlotError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let contents = self.render(FigureFormat::of(path)?, style, &name)?;
        Ok(atomic::write(path, &contents)?)
    }

    /// The contents of a file in `format`. Only a page has a `title`.
    pub fn render(
        &self,
        format: FigureFormat,
        style: Style,
        title: &str,
    ) -> Result<Vec<u8>, PlotError> {
        let mut canvas = Canvas {
            page: (format == FigureFormat::Html).then(PageData::default),
            ..Canvas::default()
        };
        let (width, height) = self.draw(&mut canvas, style);
        let svg = canvas.document(width, height);
        let converted = match format {
            FigureFormat::Svg => Ok(svg.into_bytes()),
            FigureFormat::Html => page(&svg, &canvas, title),
            FigureFormat::Png => png(&svg),
            FigureFormat::Pdf => pdf(&svg),
        };
        converted.map_err(|cause| PlotError::Conversion(cause.to_string()))
    }
}

type Converted<T> = Result<T, Box<dyn std::error::Error>>;

fn page(svg: &str, canvas: &Canvas, title: &str) -> Converted<Vec<u8>> {
    // A `<` in the data could end its script element early.
    let data = serde_json::to_string(&canvas.page)?.replace('<', "\\u003c");
    let page = format!(
        include_str!("page.html"),
        title = escape(title),
        picture = svg,
        data = data,
        script = include_str!("page.js"),
    );
    Ok(page.into_bytes())
}

/// Only the embedded font is loaded, so that pictures are the same on every machine.
fn parse(svg: &str) -> Converted<usvg::Tree> {
    let mut options = usvg::Options::default();
    let font = std::sync::Arc::new(dejavu::sans::regular());
    (options.fontdb_mut()).load_font_source(usvg::fontdb::Source::Binary(font));
    Ok(usvg::Tree::from_str(svg, &options)?)
}

fn pdf(svg: &str) -> Converted<Vec<u8>> {
    let dpi = PIXELS_PER_INCH as f32;
    let page = svg2pdf::PageOptions { dpi };
    Ok(svg2pdf::to_pdf(&parse(svg)?, Default::default(), page)
        .map_err(|cause| cause.to_string())?)
}

fn png(svg: &str) -> Converted<Vec<u8>> {
    let tree = parse(svg)?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(f64::from);
    let scale = (DOTS_PER_INCH / PIXELS_PER_INCH).min((MAX_PIXELS / (width * height)).sqrt());
    let [width, height] = [width, height].map(|length| (length * scale).round() as u32);
    let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("it has no size")?;
    pixmap.fill(tiny_skia::Color::WHITE);
    let view = tiny_skia::Transform::from_scale(scale as f32, scale as f32);
    resvg::render(&tree, view, &mut pixmap.as_mut());

    // The renderer's own encoder would not record the resolution, which sets the printed size.
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    let per_metre = (scale * PIXELS_PER_INCH / 0.0254).round() as u32;
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    encoder.set_color(png::ColorType::Rgb);
    let opaque = pixmap.data().as_chunks().0.iter();
    let rgb: Vec<[u8; 3]> = opaque.map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
