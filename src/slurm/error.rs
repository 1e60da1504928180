//! Why a job could not be planned or submitted.

use super::TimeLimit;
use crate::atomic::WriteError;
use crate::fault::{Fault, Faulty};
use crate::results::{Cell, ResultsError};
use crate::sweep::SweepError;
use crate::text::TextError;
use std::path::PathBuf;
use std::time::Duration;

/// Why a job could not be planned or submitted.
#[derive(Debug, thiserror::Error)]
pub enum SlurmError {
    /// The `[slurm]` table has the wrong keys or types.
    #[error(transparent)]
    Text(#[from] TextError),
    /// The `[slurm]` table asks for something that cannot work.
    #[error("{}: in [slurm], {cause}", path.display())]
    Options {
        /// The job file.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// A path cannot stand in a batch script.
    #[error("the path {0:?} cannot go into a batch script: it must be one line of Unicode text")]
    Path(PathBuf),
    /// The part of one sample that cannot resume would outlast every attempt at it.
    #[error(
        "a sample of {cell} needs about {} for its local search and bounds, which cannot resume \
         part of the way, but the time limit of {limit} leaves a task {}. \
         Raise `time` under [slurm], or lower `effort`. --force submits it regardless",
        super::span(*seconds),
        super::span(limit.working_seconds())
    )]
    TooLong {
        /// The cell.
        cell: Cell,
        /// The time of that part.
        seconds: f64,
        /// The time limit.
        limit: TimeLimit,
    },
    /// One of SLURM's commands could not be started.
    #[error("cannot run `{program}`: {cause}. Is this a login node of a SLURM cluster?")]
    NoSlurm {
        /// The command.
        program: &'static str,
        /// What the system said.
        cause: std::io::Error,
    },
    /// One of SLURM's commands failed.
    #[error("`{program}` failed: {message}")]
    Refused {
        /// The command.
        program: &'static str,
        /// What it said.
        message: String,
    },
    /// The array went in, and the merge did not.
    #[error("the array is queued, but its merge is not; submit again to add it. {0}")]
    NoMerge(Box<SlurmError>),
    /// Tasks of this job are ending, and may or may not come back.
    #[error("tasks of this job are still completing after {0:?}; try again when they have")]
    Unsettled(Duration),
    /// The scripts could not be saved.
    #[error("cannot write in {}: {cause}", path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A file could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
    /// The results so far could not be read.
    #[error(transparent)]
    Results(#[from] ResultsError),
    /// The pilot could not run.
    #[error(transparent)]
    Sweep(#[from] SweepError),
}

impl Faulty for SlurmError {
    fn fault(&self) -> Fault {
        match self {
            SlurmError::Refused { .. } | SlurmError::NoMerge(_) | SlurmError::Unsettled(_) => {
                Fault::Failed
            }
            SlurmError::Write(error) => error.fault(),
            SlurmError::Results(error) => error.fault(),
            SlurmError::Sweep(error) => error.fault(),
            _ => Fault::Usage,
        }
    }
}
