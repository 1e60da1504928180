//! Solves a grid of samples, on threads, MPI ranks and shards.
//!
//! A [`Job`] less what its files hold gives the pending samples, dearest first. A [`Solver`] turns
//! each key into bounds, and [`run`] saves them as they come.

mod checkpoints;
mod cost;
mod crew;
mod error;
mod job;
mod list;
mod options;
mod pending;
mod progress;
mod queue;
mod ranks;
mod run;
mod solver;
mod values;

pub use error::SweepError;
pub use job::{DEFAULT_SAMPLES, DEFAULT_SEED, Job, JobError};
pub use list::List;
pub use options::{Ensembles, Options, Overlaps};
pub use pending::Span;
pub use ranks::{Coordinator, Role, Worker};
pub use run::{Outcome, run};
pub use solver::Solver;
pub(crate) use solver::follows_from_theorem;
pub use values::{kernel_name, parse_count, parse_kernel, parse_threads};
