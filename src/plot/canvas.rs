//! Writes shapes as SVG, in the order in which they are painted. Lengths are pixels, with y down.

use super::colour::Colour;
use super::style::PIXELS_PER_INCH;
use super::text::{FAMILY, Lettering, wrap};
use serde_json::Value;
use std::fmt::{self, Display, Write};

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn new((left, top): Point, width: f64, height: f64) -> Rect {
        Rect {
            left,
            top,
            width,
            height,
        }
    }

    pub fn around((x, y): Point, width: f64, height: f64) -> Rect {
        Rect::new((x - width / 2.0, y - height / 2.0), width, height)
    }

    pub fn overlaps(self, other: Rect) -> bool {
        let starts_within =
            |a: Rect, b: Rect| a.left < b.left + b.width && a.top < b.top + b.height;
        starts_within(self, other) && starts_within(other, self)
    }

    /// The point at shares `x` and `y` of the way from the bottom left corner.
    pub fn at(self, x: f64, y: f64) -> Point {
        (
            self.left + x * self.width,
            self.top + (1.0 - y) * self.height,
        )
    }
}

/// The room for something that may be as tall as it needs.
#[derive(Clone, Copy)]
pub struct Slot {
    pub left: f64,
    pub top: f64,
    pub width: f64,
}

impl Slot {
    pub fn middle(self) -> f64 {
        self.left + self.width / 2.0
    }
}

/// How a shape is filled and outlined, as SVG attributes.
#[derive(Clone)]
pub struct Paint(String);

impl Paint {
    pub fn fill(colour: Colour) -> Paint {
        Paint(format!(r#" fill="{colour}""#))
    }

    /// A fill that shows what is under it.
    pub fn tint(colour: Colour) -> Paint {
        Paint(format!(r#" fill="{colour}" fill-opacity="0.25""#))
    }

    /// Diagonal white stripes over whatever is there.
    pub fn stripes() -> Paint {
        Paint(r#" fill="url(#hatch)""#.into())
    }

    pub fn line(colour: Colour, width: f64) -> Paint {
        Paint(r#" fill="none""#.into()).outlined(colour, width)
    }

    pub fn axis() -> Paint {
        Paint::line(Colour::INK, 0.8)
    }

    pub fn outlined(self, colour: Colour, width: f64) -> Paint {
        let width = Length(width);
        Paint(self.0 + &format!(r#" stroke="{colour}" stroke-width="{width}""#))
    }

    pub fn stroked(colour: Colour, width: f64, stroke: Stroke) -> Paint {
        // Round caps lengthen each dash by the line's width, and turn the shortest into dots.
        let [dash, gap] = match stroke {
            Stroke::Solid => return Paint::line(colour, width),
            Stroke::Dashed => [4.5, 2.5 + width],
            Stroke::Dotted => [0.1, 1.5 + width],
        }
        .map(Length);
        Paint(Paint::line(colour, width).0 + &format!(r#" stroke-dasharray="{dash} {gap}""#))
    }
}

/// The shape at a point of a curve. Only a dot is filled.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Marker {
    #[default]
    Dot,
    Ring,
    Square,
}

/// The pattern of a line, which tells lines apart where their colours do not.
#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    Solid,
    Dashed,
    Dotted,
}

impl Stroke {
    pub fn dashed_if(is_dashed: bool) -> Stroke {
        match is_dashed {
            true => Stroke::Dashed,
            false => Stroke::Solid,
        }
    }
}

#[derive(Default)]
pub struct Canvas {
    /// The elements so far.
    pub svg: String,
    /// None in a still picture.
    pub page: Option<PageData>,
}

/// What page.js needs beyond the picture.
#[derive(Default, serde::Serialize)]
pub struct PageData {
    tips: Vec<([f32; 4], String)>,
    pub surfaces: Vec<Value>,
}

impl Canvas {
    fn element(&mut self, element: fmt::Arguments) {
        writeln!(self.svg, "{element}").expect("a string takes any text");
    }

    fn shape(&mut self, tag: &str, points: &[Point], Paint(paint): &Paint) {
        let pair = |&(x, y): &Point| format!("{},{}", Length(x), Length(y));
        let points = Vec::from_iter(points.iter().map(pair)).join(" ");
        self.element(format_args!(r#"<{tag} points="{points}"{paint}/>"#));
    }

    pub fn polygon(&mut self, corners: &[Point], paint: &Paint) {
        self.shape("polygon", corners, paint);
    }

    pub fn line(&mut self, points: &[Point], paint: &Paint) {
        self.shape("polyline", points, paint);
    }

    /// Separate straight lines, as one element.
    pub fn segments(&mut self, ends: impl IntoIterator<Item = [Point; 2]>, Paint(paint): &Paint) {
        let segment = |[from, to]: [Point; 2]| {
            let [a, b, c, d] = [from.0, from.1, to.0, to.1].map(Length);
            format!("M{a} {b} {c} {d}")
        };
        let path: String = ends.into_iter().map(segment).collect();
        self.element(format_args!(r#"<path d="{path}"{paint}/>"#));
    }

    /// Rectangles as one element, without the anti-aliasing that would leave seams between them.
    pub fn tiles(&mut self, tiles: impl IntoIterator<Item = Rect>, Paint(paint): &Paint) {
        let tile = |tile: Rect| {
            let ((left, top), (right, bottom)) = (tile.at(0.0, 1.0), tile.at(1.0, 0.0));
            let [left, top, right, bottom] = [left, top, right, bottom].map(Length);
            format!("M{left} {top}H{right}V{bottom}H{left}z")
        };
        let path: String = tiles.into_iter().map(tile).collect();
        if !path.is_empty() {
            let crisp = r#"shape-rendering="crispEdges""#;
            self.element(format_args!(r#"<path d="{path}"{paint} {crisp}/>"#));
        }
    }

    pub fn rect(&mut self, rect: Rect, radius: f64, Paint(paint): &Paint) {
        let [x, y, w, h, r] = [rect.left, rect.top, rect.width, rect.height, radius].map(Length);
        self.element(format_args!(
            r#"<rect x="{x}" y="{y}" width="{w}" height="{h}" rx="{r}"{paint}/>"#
        ));
    }

    /// A data point's marker.
    pub fn marker(&mut self, (x, y): Point, radius: f64, colour: Colour, marker: Marker) {
        let inside = if marker == Marker::Dot {
            colour
        } else {
            Colour::WHITE
        };
        let paint = Paint::fill(inside).outlined(colour, 0.4 * radius);
        if marker == Marker::Square {
            return self.rect(
                Rect::around((x, y), 2.0 * radius, 2.0 * radius),
                0.0,
                &paint,
            );
        }
        let Paint(paint) = paint;
        let [x, y, r] = [x, y, radius].map(Length);
        self.element(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="{r}"{paint}/>"#
        ));
    }

    /// A vertical line with a cap at each end.
    pub fn error_bar(&mut self, ends: [Point; 2], colour: Colour) {
        let [low, high] = ends.map(|(x, y)| [(x - 2.5, y), (x + 2.5, y)]);
        self.segments([ends, low, high], &Paint::line(colour, 0.9));
    }

    pub fn text(&mut self, (x, y): Point, text: &str, lettering: Lettering) {
        let Lettering {
            size,
            colour,
            anchor,
            angle,
        } = lettering;
        let [x, y, baseline, angle] = [x, y, y + 0.36 * size, angle].map(Length);
        let turn = match lettering.angle {
            0.0 => String::new(),
            _ => format!(r#" transform="rotate({angle} {x} {y})""#),
        };
        let text = escape(text);
        self.element(format_args!(
            r#"<text x="{x}" y="{baseline}" font-size="{size}" text-anchor="{anchor}" fill="{colour}"{turn}>{text}</text>"#
        ));
    }

    /// Centred lines of text, broken at each newline and to fit. Returns the y of their bottom.
    pub fn paragraph(&mut self, slot: Slot, text: &str, lettering: Lettering) -> f64 {
        let (space, mut y) = (lettering.width(" "), slot.top);
        for line in text.lines() {
            let words: Vec<_> = line.split(' ').collect();
            for words in wrap(
                &words,
                |word| lettering.width(word) + space,
                slot.width + space,
            ) {
                let middle = (slot.middle(), y + 0.65 * lettering.size);
                self.text(middle, &words.join(" "), lettering);
                y += 1.3 * lettering.size;
            }
        }
        y
    }

    /// Sets what a page shows when the pointer is in `area`.
    pub fn tip(&mut self, area: Rect, text: &str) {
        if let Some(page) = &mut self.page {
            let area = [area.left, area.top, area.width, area.height];
            page.tips
                .push((area.map(|length| length as f32), text.into()));
        }
    }

    /// On a page, puts what `draw` draws in a group that page.js can find by its `attributes`.
    pub fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Canvas)) {
        if self.page.is_none() {
            return draw(self);
        }
        self.element(format_args!("<g {attributes}>"));
        draw(self);
        self.element(format_args!("</g>"));
    }

    /// The whole SVG document.
    pub fn document(&self, width: f64, height: f64) -> String {
        // Programs disagree about the size of a pixel, but not of a millimetre.
        let [across, down] = [width, height].map(|pixels| Length(pixels * 25.4 / PIXELS_PER_INCH));
        let (width, height, elements) = (Length(width), Length(height), &self.svg);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{across}mm" height="{down}mm" viewBox="0 0 {width} {height}" font-family="{FAMILY}" stroke-linecap="round" stroke-linejoin="round">
<defs><pattern id="hatch" width="4" height="4" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="1" height="4" fill="#fff"/></pattern></defs>
<rect width="{width}" height="{height}" fill="#fff"/>
{elements}</svg>
"##
        )
    }
}

/// `text` as XML or HTML character data. XML allows neither controls nor U+FFFE and U+FFFF.
pub fn escape(text: &str) -> String {
    let is_banned = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    (text.replace(is_banned, " ").replace('&', "&amp;"))
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// A number to two decimals, which is finer than any printer.
#[derive(Clone, Copy)]
struct Length(f64);

impl Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", (self.0 * 100.0).round() / 100.0)
    }
}
