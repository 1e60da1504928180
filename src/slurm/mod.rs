//! Plans a sweep, submits it to SLURM, and follows its progress.

mod commands;
mod directive;
mod error;
mod files;
mod options;
mod pilot;
mod plan;
mod queue;
mod script;
mod status;
mod submit;
mod time_limit;
mod wording;

pub use error::SlurmError;
pub use options::Options;
pub use plan::{Plan, Shape};
pub use script::Script;
pub use status::{QueuedGroup, SampleProgress, ShardProgress, Status};
pub use submit::{Mode, Submission, Submitted, submit};
pub use time_limit::TimeLimit;
pub use wording::{cell_lines, ranges, span};
