//! The job file and the results file of the trained-network experiment.

mod file;
mod job;

pub use file::{NotAnExperiment, check_replaceable, to_hdf5};
pub use job::Job;
