//! What a sweep says about scale: whether capacity is constant, logarithmic or proportional to N.
//!
//! ```no_run
//! use stroop::report::{Report, Selection, Summary};
//!
//! let results = stroop::results::read("scaling.h5".as_ref())?;
//! let summary = Summary::of(&results, &Selection::default())?;
//! println!("{}", Report::of(&summary).answer.join(" "));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod curves;
mod finding;
mod growth;
mod methods;
mod prose;
mod summary;
mod tidy;
pub(crate) mod words;

pub use curves::Fixed;
pub(crate) use curves::{Curve, curves, distinct, spread};
pub use finding::{Finding, Report};
pub use growth::{Growth, Law, Trend};
pub use summary::{Bracket, CellSummary, Measure, Selection, Summary, SummaryError};
pub use tidy::{CellLine, write_bounds, write_cells, write_fits};
