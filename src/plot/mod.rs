//! Figures: one look for every picture that the project draws.
//!
//! A [`Figure`] is drawn once, as SVG. Libraries turn that into PNG and PDF, and a page embeds it.
//!
//! ```no_run
//! use stroop::plot::{Kind, Style};
//! use stroop::report::{Selection, Summary};
//!
//! let results = stroop::results::read("figure3.h5".as_ref())?;
//! let figure = Kind::Surface.figure(&Summary::of(&results, &Selection::default())?);
//! let column = Style { width: Some("89mm".parse()?), no_caption: true };
//! figure.save("figure3.pdf".as_ref(), column)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod capacity;
mod chart;
mod colour;
pub mod cost;
mod figure;
pub mod neural;
mod output;
pub mod profile;
mod style;
mod text;

pub use capacity::Kind;
pub use figure::Figure;
pub use output::{PlotError, check_target};
pub use style::{Style, Width, WidthError};
