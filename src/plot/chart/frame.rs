//! The two axes around a flat chart.

use super::axis::{Scale, Tick, thinned};
use crate::plot::canvas::{Canvas, Paint, Rect, Slot};
use crate::plot::colour::Colour;
use crate::plot::text::Lettering;

const TICK: f64 = 3.5;
const LABEL_ROOM: f64 = 19.0;
const LINE_HEIGHT: f64 = 11.0;

/// The label and ticks of one axis.
#[derive(Clone)]
pub struct Side {
    pub label: String,
    pub ticks: Vec<Tick>,
    /// Whether crowded ticks are turned upright before any is left out.
    pub names: bool,
}

impl Side {
    pub fn of(scale: &Scale) -> Side {
        Side {
            label: scale.label.clone(),
            ticks: scale.ticks(),
            names: false,
        }
    }

    /// `names` at the middles of equal slots.
    pub fn slots(label: &str, names: &[String]) -> Side {
        let places = (0..).map(|index| (f64::from(index) + 0.5) / names.len() as f64);
        Side {
            label: label.into(),
            ticks: places.zip(names.iter().cloned()).collect(),
            names: true,
        }
    }

    pub fn widest(&self) -> f64 {
        Lettering::SMALL.widest(self.ticks.iter().map(|(_, text)| text))
    }

    fn shortened(&self, room: f64) -> Side {
        let mut side = self.clone();
        for (_, text) in side.ticks.iter_mut().filter(|_| self.names) {
            *text = Lettering::SMALL.shortened(text, room);
        }
        side
    }
}

/// Axes that are fitted into a slot.
pub struct Frame {
    /// The area for the data.
    pub plot: Rect,
    x: Side,
    y: Side,
    slot: Slot,
    is_turned: bool,
}

impl Frame {
    /// `height` gives the height of the data's area from its width.
    pub fn new(x: &Side, y: &Side, slot: Slot, height: impl Fn(f64) -> f64) -> Frame {
        let (mut x, mut y) = (
            x.shortened(0.33 * slot.width),
            y.shortened(0.33 * slot.width),
        );
        let left = LABEL_ROOM + y.widest() + TICK + 3.0;
        let (room, gap) = (slot.width - left, x.widest() + 5.0);
        let is_turned = x.names && thinned(&x.ticks, room, gap).len() < x.ticks.len();
        let overhang =
            |(place, text): &Tick| Lettering::SMALL.width(text) / 2.0 - (1.0 - place) * room;
        let right = x.ticks.last().filter(|_| !is_turned).map_or(0.0, overhang);
        let width = room - right.max(2.0);
        let plot = Rect::new((slot.left + left, slot.top + 4.0), width, height(width));
        x.ticks = thinned(
            &x.ticks,
            width,
            if is_turned { LINE_HEIGHT } else { gap - 2.0 },
        );
        y.ticks = thinned(&y.ticks, plot.height, LINE_HEIGHT);
        Frame {
            plot,
            x,
            y,
            slot,
            is_turned,
        }
    }

    /// Draws the horizontal grid lines, and the `vertical` ones too if asked.
    pub fn grid(&self, canvas: &mut Canvas, vertical: bool) {
        let across = |&(y, _): &Tick| [0.0, 1.0].map(|x| self.plot.at(x, y));
        let upright = |&(x, _): &Tick| [0.0, 1.0].map(|y| self.plot.at(x, y));
        let uprights = self.x.ticks.iter().filter(|_| vertical).map(upright);
        let lines = self.y.ticks.iter().map(across).chain(uprights);
        canvas.segments(lines, &Paint::line(Colour::PALE, 0.6));
    }

    /// Draws the axes, ticks and labels, and returns the y of their bottom.
    pub fn draw(&self, canvas: &mut Canvas) -> f64 {
        let (plot, slot, small) = (self.plot, self.slot, Lettering::SMALL);
        let (left, bottom) = plot.at(0.0, 0.0);
        let mut lines = vec![
            [(left, bottom), plot.at(0.0, 1.0)],
            [(left, bottom), plot.at(1.0, 0.0)],
        ];
        let (drop, depth, lettering) = match self.is_turned {
            true => (3.0, self.x.widest(), small.turned(-90.0).anchored("end")),
            false => (8.0, LINE_HEIGHT, small),
        };
        for (place, text) in &self.x.ticks {
            let (x, _) = plot.at(*place, 0.0);
            lines.push([(x, bottom), (x, bottom + TICK)]);
            canvas.text((x, bottom + TICK + drop), text, lettering);
        }
        for (place, text) in &self.y.ticks {
            let (_, y) = plot.at(0.0, *place);
            lines.push([(left, y), (left - TICK, y)]);
            canvas.text((left - TICK - 3.0, y), text, small.anchored("end"));
        }
        canvas.segments(lines, &Paint::axis());
        let beside = (slot.left + 6.0, plot.at(0.0, 0.5).1);
        canvas.text(beside, &self.y.label, Lettering::LABEL.turned(-90.0));
        let (top, width) = (bottom + TICK + depth + 6.0, plot.width);
        canvas.paragraph(Slot { left, top, width }, &self.x.label, Lettering::LABEL)
    }
}
