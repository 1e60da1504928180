//! The job file, the results file and the figures of the trained-network experiment.

mod figures;
mod files;
mod hdf5;
mod job;

pub use figures::{NO_COMPARISON, figures};
pub use files::Files;
pub use job::Job;

use crate::fault::{Fault, Faulty};
use std::path::PathBuf;

/// An experiment could not be set up or saved.
#[derive(Debug, thiserror::Error)]
pub enum ExperimentError {
    /// The job file is not TOML with an experiment's keys.
    #[error(transparent)]
    Text(#[from] crate::text::TextError),
    /// A setting is outside its limits.
    #[error("{0}")]
    Setting(String),
    /// The output's name is taken by another kind of file.
    #[error("{} exists and was not written by `stroop simulate`; choose another name with --output", .0.display())]
    NotAnExperiment(PathBuf),
    /// The output's name is taken by another experiment.
    #[error("{} holds an experiment with other settings: {differences}\nchoose another name with --output, or replace it with --force", path.display())]
    OtherSettings {
        /// The file.
        path: PathBuf,
        /// Each setting that differs, with both values.
        differences: String,
    },
    /// The HDF5 library failed.
    #[error(transparent)]
    Build(#[from] crate::hdf::BuildError),
    /// The results cannot be written.
    #[error(transparent)]
    Write(#[from] crate::atomic::WriteError),
    /// A figure cannot be written.
    #[error(transparent)]
    Plot(#[from] crate::plot::PlotError),
}

impl Faulty for ExperimentError {
    fn fault(&self) -> Fault {
        match self {
            ExperimentError::Build(error) => error.fault(),
            ExperimentError::Write(error) => error.fault(),
            ExperimentError::Plot(error) => error.fault(),
            _ => Fault::Usage,
        }
    }
}
