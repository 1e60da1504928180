//! Legends and colour bars. They stand under the panels, where they cannot hide data.

use super::Side;
use super::axis::{Scale, thinned};
use crate::plot::canvas::{Canvas, Marker, Paint, Point, Rect, Slot, Stroke};
use crate::plot::colour::Colour;
use crate::plot::text::{Lettering, wrap};

const SWATCH_WIDTH: f64 = 18.0;
const ROW_HEIGHT: f64 = 15.0;
const SPACING: f64 = 14.0;

/// What a legend shows beside a label.
#[derive(Clone, Copy, PartialEq)]
pub enum Swatch {
    Line(Stroke),
    Marker(Marker),
    Block,
    Striped,
}

/// An entry of a legend.
#[derive(Clone, PartialEq)]
pub struct Key(String, Swatch, Colour);

impl Key {
    pub fn new(label: impl Into<String>, swatch: Swatch, colour: Colour) -> Key {
        Key(label.into(), swatch, colour)
    }

    fn width(&self) -> f64 {
        SWATCH_WIDTH + 5.0 + Lettering::SMALL.width(&self.0) + SPACING
    }

    fn draw(&self, canvas: &mut Canvas, (x, y): Point) {
        let &Key(ref label, swatch, colour) = self;
        let centre = (x + SWATCH_WIDTH / 2.0, y);
        let block = Rect::around(centre, SWATCH_WIDTH - 2.0, 10.0);
        match swatch {
            Swatch::Line(stroke) => {
                let paint = Paint::stroked(colour, 1.8, stroke);
                canvas.line(&[(x, y), (x + SWATCH_WIDTH, y)], &paint);
            }
            Swatch::Marker(marker) => canvas.marker(centre, 3.0, colour, marker),
            Swatch::Block | Swatch::Striped => canvas.rect(block, 0.0, &Paint::fill(colour)),
        }
        if swatch == Swatch::Striped {
            canvas.rect(block, 0.0, &Paint::stripes());
        }
        let start = (x + SWATCH_WIDTH + 5.0, y);
        canvas.text(start, label, Lettering::SMALL.anchored("start"));
    }
}

/// Draws keys in centred rows, and returns the y of their bottom.
pub fn legend(canvas: &mut Canvas, slot: Slot, keys: &[Key]) -> f64 {
    let mut y = slot.top;
    for row in wrap(keys, Key::width, slot.width + SPACING) {
        let mut x = slot.middle() - (row.iter().map(Key::width).sum::<f64>() - SPACING) / 2.0;
        for key in row {
            key.draw(canvas, (x, y + ROW_HEIGHT / 2.0));
            x += key.width();
        }
        y += ROW_HEIGHT;
    }
    y
}

/// Values as colours, and the bar that explains them.
#[derive(Clone)]
pub struct ColourBar {
    pub scale: Scale,
    /// The colour at each place, from 0 to 1.
    pub palette: fn(f64) -> Colour,
    /// Whether zero lies below the scale, and is shown in white.
    pub white_zero: bool,
}

impl ColourBar {
    pub fn sequential(scale: Scale) -> ColourBar {
        ColourBar {
            scale,
            palette: Colour::sequential,
            white_zero: false,
        }
    }

    pub fn colour(&self, value: f64) -> Colour {
        match value {
            0.0 if self.white_zero => Colour::WHITE,
            _ => (self.palette)(self.scale.place(value).clamp(0.0, 1.0)),
        }
    }

    /// Returns the y of its bottom.
    pub fn draw(&self, canvas: &mut Canvas, slot: Slot) -> f64 {
        const STEPS: u8 = 128;
        let mut side = Side::of(&self.scale);
        let zero_room = if self.white_zero { 28.0 } else { 0.0 };
        let length = (slot.width - zero_room - side.widest()).min(260.0);
        let left = slot.middle() - (length - zero_room) / 2.0;
        let bar = Rect::new((left, slot.top + 2.0), length, 10.0);
        for step in (0..STEPS).map(f64::from) {
            // Each step reaches to the end and is covered by the next, which leaves no seams.
            let start = step / f64::from(STEPS);
            let rest = Rect::new(bar.at(start, 1.0), (1.0 - start) * length, bar.height);
            let colour = (self.palette)(step / f64::from(STEPS - 1));
            canvas.rect(rest, 0.0, &Paint::fill(colour));
        }
        canvas.rect(bar, 0.0, &Paint::axis());
        side.ticks = thinned(&side.ticks, length, side.widest() + 4.0);
        if self.white_zero {
            let zero = Rect::new((left - zero_room, bar.top), 16.0, bar.height);
            canvas.rect(zero, 0.0, &Paint::axis());
            side.ticks.push(((8.0 - zero_room) / length, "0".into()));
        }
        for (place, text) in &side.ticks {
            let (x, y) = bar.at(*place, 0.0);
            canvas.line(&[(x, y), (x, y + 3.0)], &Paint::axis());
            canvas.text((x, y + 11.0), text, Lettering::SMALL);
        }
        let top = bar.top + 29.0;
        canvas.paragraph(Slot { top, ..slot }, &side.label, Lettering::LABEL)
    }
}
