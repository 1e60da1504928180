//! The sizes of text, and how much room it takes in the embedded font.

use super::colour::Colour;
use std::sync::LazyLock;
use ttf_parser::Face;

/// An SVG viewer without the embedded font may have Verdana, whose widths are nearly the same.
pub const FAMILY: &str = "'DejaVu Sans', Verdana, sans-serif";

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the embedded font is valid"));

/// How a text is set. Its middle height lies at its position.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub size: f64,
    pub colour: Colour,
    /// Which part lies at its position: `start`, `middle` or `end`.
    pub anchor: &'static str,
    /// Clockwise, in degrees.
    pub angle: f64,
}

impl Lettering {
    pub const LETTER: Lettering = Lettering::sized(16.0);
    pub const TITLE: Lettering = Lettering::sized(13.0);
    pub const LABEL: Lettering = Lettering::sized(12.0);
    pub const SMALL: Lettering = Lettering::sized(10.5);
    /// No text is smaller than this, which prints at 7 points.
    pub const SMALLEST: Lettering = Lettering::sized(9.4);

    const fn sized(size: f64) -> Lettering {
        Lettering {
            size,
            colour: Colour::INK,
            anchor: "middle",
            angle: 0.0,
        }
    }

    pub fn anchored(self, anchor: &'static str) -> Lettering {
        Lettering { anchor, ..self }
    }

    pub fn turned(self, angle: f64) -> Lettering {
        Lettering { angle, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Lettering {
        Lettering { colour, ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        let advance = |character| {
            let glyph = FACE.glyph_index(character).unwrap_or_default();
            f64::from(FACE.glyph_hor_advance(glyph).unwrap_or(0))
        };
        text.chars().map(advance).sum::<f64>() * self.size / f64::from(FACE.units_per_em())
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        let widths = texts.into_iter().map(|text| self.width(text.as_ref()));
        widths.fold(0.0, f64::max)
    }

    /// `text`, without its middle if it is wider than `room`. Names often differ only at one end.
    pub fn shortened(self, text: &str, room: f64) -> String {
        let characters: Vec<_> = text.chars().collect();
        let (mut short, mut kept) = (text.to_string(), characters.len().min(100));
        while kept > 2 && self.width(&short) > room {
            kept -= 1;
            let (head, tail) = (kept - kept / 2, characters.len() - kept / 2);
            let parts = [&characters[..head], &['…'], &characters[tail..]];
            short = parts.concat().into_iter().collect();
        }
        short
    }
}

/// Breaks `items` into lines that fit in `room`, with at least one item on each.
pub fn wrap<T>(items: &[T], width: impl Fn(&T) -> f64, room: f64) -> Vec<&[T]> {
    let (mut lines, mut start, mut used) = (Vec::new(), 0, 0.0);
    for (index, item) in items.iter().enumerate() {
        used += width(item);
        if used > room && index > start {
            lines.push(&items[start..index]);
            (start, used) = (index, width(item));
        }
    }
    lines.extend((start < items.len()).then(|| &items[start..]));
    lines
}
