//! What can be wrong with a model.

use crate::fault::{Fault, Faulty};
use std::fmt::Display;

/// A cost could not be computed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CostError {
    /// A value cannot be used.
    #[error("`{key}` {problem}")]
    Invalid {
        /// The value's key in a model file.
        key: String,
        /// The rest of the sentence.
        problem: String,
    },
    /// The solver did not reach an optimum that could be verified.
    #[error(
        "the cone programme could not be solved ({0}); try weights and stimuli nearer to unit scale"
    )]
    Unsolved(String),
    /// A name picks out no single task.
    #[error(transparent)]
    Task(#[from] crate::structure::NoSuchTask),
    /// The monitor was cancelled.
    #[error("stopped before the end")]
    Cancelled,
}

impl Faulty for CostError {
    fn fault(&self) -> Fault {
        match self {
            CostError::Invalid { .. } | CostError::Task(_) => Fault::Usage,
            CostError::Unsolved(_) | CostError::Cancelled => Fault::Failed,
        }
    }
}

pub fn invalid(key: impl Display, problem: impl Display) -> CostError {
    CostError::Invalid {
        key: key.to_string(),
        problem: problem.to_string(),
    }
}

/// Checks that `key` has one value for each of `expected` `things`.
pub fn check_length(
    key: &str,
    found: usize,
    expected: usize,
    things: &str,
) -> Result<(), CostError> {
    if found == expected {
        return Ok(());
    }
    let problem = format!("has length {found}, but the number of {things} is {expected}");
    Err(invalid(key, problem))
}

/// Checks that `values` are numbers whose products cannot overflow.
pub fn check_numbers<'a>(
    key: &str,
    values: impl IntoIterator<Item = &'a f64>,
) -> Result<(), CostError> {
    const LARGEST: f64 = 1e30;
    match (values.into_iter()).find(|value| !(-LARGEST..=LARGEST).contains(*value)) {
        Some(value) => Err(invalid(
            key,
            format!("holds {value:e}, but numbers must be within ±{LARGEST:e}"),
        )),
        None => Ok(()),
    }
}
