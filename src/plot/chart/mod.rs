//! The kinds of panel, and the axes, legends and colour bars that they share.

mod axis;
mod bars;
mod diagram;
mod frame;
mod heat_map;
mod legend;
mod lines;
mod surface;

pub use axis::{Axis, Scale};
pub use bars::{Bar, BarChart};
pub use diagram::{Diagram, Edge, Node};
pub use frame::Side;
pub use heat_map::{HeatMap, Tile};
pub use legend::{ColourBar, Key, Swatch, legend};
pub use lines::{Datum, LineChart, Series};
pub use surface::{Surface, Vertex};

use super::canvas::{Canvas, Slot};

/// One picture in a figure.
pub trait Panel {
    /// The width at which it looks best.
    fn natural_width(&self) -> f64;

    /// Draws it at the slot's width, and returns the y of its bottom.
    fn draw(&self, canvas: &mut Canvas, slot: Slot) -> f64;
}
