//! What can stop an extraction or an experiment.

use super::extract::Grouped;
use crate::fault::{Fault, Faulty};
use crate::kernels::Monitor;
use std::fmt::Display;
use std::ops::RangeInclusive;

/// An extraction or an experiment gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NeuralError {
    /// A setting or a recording cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// A layer shows no clear grouping. This holds the likeliest, which is still worth drawing.
    #[error(
        "{}\nlook at --plot and give a --threshold, or take the likeliest network with --guess",
        .0.doubts.join("\n")
    )]
    Unclear(Box<Grouped>),
    /// The monitor was cancelled.
    #[error("stopped before the end")]
    Cancelled,
}

impl Faulty for NeuralError {
    fn fault(&self) -> Fault {
        match self {
            NeuralError::Cancelled => Fault::Failed,
            _ => Fault::Usage,
        }
    }
}

pub(super) fn check_running(monitor: &Monitor) -> Result<(), NeuralError> {
    match monitor.is_cancelled() {
        true => Err(NeuralError::Cancelled),
        false => Ok(()),
    }
}

pub(super) fn check_range<T: PartialOrd + Display>(
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), NeuralError> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    Err(NeuralError::Invalid(format!(
        "`{key}` is {value}, but must be from {low} to {high}"
    )))
}
