//! Bar charts, with error bars.

use super::frame::Frame;
use super::{Axis, Panel, Side};
use crate::plot::canvas::{Canvas, Paint, Rect, Slot};
use crate::plot::colour::Colour;

/// Bars that rise from zero.
pub struct BarChart {
    pub x: Side,
    pub y: Axis,
    pub bars: Vec<Bar>,
    pub natural_width: f64,
}

pub struct Bar {
    /// The places of its two sides along x, from 0 to 1.
    pub sides: [f64; 2],
    pub value: f64,
    /// How far its error bar reaches each way. There is none at 0 or NaN.
    pub error: f64,
    pub colour: Colour,
    pub striped: bool,
    pub tip: String,
}

impl Panel for BarChart {
    fn natural_width(&self) -> f64 {
        self.natural_width
    }

    fn draw(&self, canvas: &mut Canvas, slot: Slot) -> f64 {
        let tops = self.bars.iter().map(|bar| bar.value + bar.error.max(0.0));
        let y = self.y.fit(tops.chain([0.0])).padded();
        let frame = Frame::new(&self.x, &Side::of(&y), slot, |width| 0.65 * width);
        let plot = frame.plot;
        frame.grid(canvas, false);
        for bar in self.bars.iter().filter(|bar| bar.value.is_finite()) {
            let ([left, right], top) = (bar.sides, y.place(bar.value));
            let width = (right - left) * plot.width;
            let body = Rect::new(plot.at(left, top), width, top * plot.height);
            canvas.rect(body, 0.0, &Paint::fill(bar.colour));
            if bar.striped {
                canvas.rect(body, 0.0, &Paint::stripes());
            }
            if bar.error > 0.0 {
                let ends = [(bar.value - bar.error).max(0.0), bar.value + bar.error];
                let ends = ends.map(|end| plot.at(left.midpoint(right), y.place(end)));
                canvas.error_bar(ends, Colour::INK);
            }
            canvas.tip(Rect::new(plot.at(left, 1.0), width, plot.height), &bar.tip);
        }
        frame.draw(canvas)
    }
}
