//! The sample table, its statistics, and the HDF5 file that serves as result, shard and checkpoint.
//!
//! ```no_run
//! let results = stroop::results::read("figure3.h5".as_ref())?;
//! for (cell, record) in &results.cells {
//!     if let Some(capacity) = record.statistics(cell.ensemble).capacity {
//!         println!("{cell}: {}", capacity.mean);
//!     }
//! }
//! # Ok::<(), stroop::results::ResultsError>(())
//! ```

mod additions;
mod decode;
mod encode;
mod error;
mod grid;
mod merge;
mod missing;
mod record;
mod sample;
mod shard;
mod statistics;
mod store;
mod table;

pub use decode::{from_bytes, read, read_if_present};
pub use encode::to_bytes;
pub use error::{Conflict, ResultsError};
pub use grid::{Axes, Grid};
pub use merge::{Union, unite_files};
pub use missing::{Gap, Missing};
pub use record::Record;
pub(crate) use sample::Attempt;
pub use sample::{Cell, Effective, Sample, Unfinished};
pub use shard::{Shard, shard_files};
pub use statistics::{Moments, Statistics, Totals};
pub use store::{Store, check_name};
pub use table::Results;

/// The layout of the file. A release reads every version up to its own.
pub const FORMAT_VERSION: u32 = 2;

/// The most cells in a job or a file.
pub const MAX_CELLS: usize = 2_000_000;

/// The most samples in a job or a file, which is held in memory at 40 bytes a sample.
pub const MAX_SAMPLES: u64 = 200_000_000;
