//! Solves a grid of samples, on threads, MPI ranks and shards.
//!
//! A [`Job`] less what its files hold gives the pending samples, the most expensive first. Rank 0
//! hands them out in batches, each rank's threads solve them, and rank 0 saves them as they come.

mod coordinator;
mod costs;
mod error;
mod job;
mod list;
mod messages;
mod options;
mod pending;
mod queue;
mod run;
mod saving;
mod scheduler;
mod shapes;
mod solver;
mod threads;
mod values;
mod worker;

pub(crate) use costs::{Costs, Expected, Timing};
pub use error::SweepError;
pub use job::{DEFAULT_SAMPLES, DEFAULT_SEED, Job, JobError};
pub use list::List;
pub use options::{Ensembles, Measures, Options, Overlaps};
pub(crate) use pending::Span;
pub use run::{Outcome, run, run_in_memory};
pub(crate) use shapes::Shapes;
pub use solver::Solver;
pub use values::{kernel_name, parse_count, parse_kernel, parse_threads};
pub use worker::serve;
