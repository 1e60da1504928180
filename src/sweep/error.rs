//! Why a sweep could not start or finish.

use super::JobError;
use crate::atomic::WriteError;
use crate::fault::{Fault, Faulty};
use crate::results::{Cell, ResultsError};
use crate::text::TextError;
use std::path::PathBuf;

/// Why a sweep could not start or finish.
#[derive(Debug, thiserror::Error)]
pub enum SweepError {
    /// The job file is unreadable or malformed.
    #[error(transparent)]
    Text(#[from] TextError),
    /// A results file was named in place of its job.
    #[error(
        "{0} is named as results, not as a job: give the job's .toml file, or its flags and `-o {0}`; \
         `stroop report {0}` describes the results"
    )]
    NotAJob(PathBuf),
    /// The options make no job.
    #[error("{}{cause}", file.as_ref().map(|file| format!("{}: ", file.display())).unwrap_or_default())]
    Job {
        /// The job file, if there is one.
        file: Option<PathBuf>,
        /// What is wrong.
        cause: JobError,
    },
    /// The results file cannot be made.
    #[error(transparent)]
    Unwritable(#[from] WriteError),
    /// Results could not be read or saved.
    #[error(transparent)]
    Results(#[from] ResultsError),
    /// One sample needs more memory than the process has.
    #[error(
        "one sample of {cell} needs about {} MB of memory, and this process has {} MB; \
         ask for more memory, or run fewer ranks on each machine", needed >> 20, available >> 20
    )]
    Memory {
        /// The cell.
        cell: Cell,
        /// The bytes that it needs.
        needed: u64,
        /// The bytes that there are.
        available: u64,
    },
    /// The system refused to start the threads.
    #[error(transparent)]
    Threads(#[from] crate::resources::NoThreads),
    /// Solving a sample panicked.
    #[error(
        "the solver failed on sample {index} of {cell}, which is a bug in stroop; the samples before it are saved"
    )]
    Panicked {
        /// The cell.
        cell: Cell,
        /// The sample.
        index: u32,
    },
    /// The ranks could not work together.
    #[error(transparent)]
    Ranks(#[from] crate::ranks::RanksError),
}

impl Faulty for SweepError {
    fn fault(&self) -> Fault {
        match self {
            SweepError::Unwritable(error) => error.fault(),
            SweepError::Results(error) => error.fault(),
            SweepError::Text(_)
            | SweepError::NotAJob(_)
            | SweepError::Job { .. }
            | SweepError::Memory { .. } => Fault::Usage,
            SweepError::Ranks(error) => error.fault(),
            SweepError::Threads { .. } | SweepError::Panicked { .. } => Fault::Failed,
        }
    }
}
