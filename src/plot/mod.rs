//! Figures: one look for every picture that the project draws.
//!
//! A [`Figure`] lays out panels and saves them as PNG, SVG or a self-contained HTML page.
//!
//! ```
//! use stroop::plot::{Axis, Figure, LineChart, Series};
//!
//! let chart = LineChart {
//!     x: Axis::new("network size N").whole(),
//!     y: Axis::new("capacity").from_zero(),
//!     series: vec![Series::new("ring", [(2.0, 1.0), (3.0, 2.0), (6.0, 4.0)])],
//!     ..LineChart::default()
//! };
//! let folder = tempfile::tempdir()?;
//! Figure::of(chart).save(&folder.path().join("ring.svg"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capacity;
mod chart;
pub mod cost;
mod draw;
mod figure;
pub mod neural;
pub mod profile;
mod target;

pub use capacity::Kind;
pub use chart::{
    Axis, Bar, BarChart, BarSeries, Datum, Diagram, Edge, HeatMap, Key, LineChart, Node, Note,
    Ramp, Series, Span, Swatch,
};
pub use draw::Colour;
pub use figure::Figure;
pub use target::{PlotError, check_target};
