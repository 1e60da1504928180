//! What rank 0, the other ranks and their threads pass to each other in a sweep.

use super::Span;
use crate::results::{Cell, Effective, Sample, Unfinished};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Solves that are under way, by cell and sample.
pub(super) type UnfinishedSolves = BTreeMap<(Cell, u32), Unfinished>;

/// From rank 0.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Order {
    /// The answer to a request. It is empty if the next sample is too expensive to hold in reserve.
    Batch(Batch),
    /// The answer to a request when all samples are handed out.
    NoMore,
    /// Send the solves that are under way, since a save is coming.
    Checkpoint,
}

/// Samples to solve.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Batch {
    pub spans: Vec<Span>,
    /// Where an earlier run left any of them.
    pub unfinished: UnfinishedSolves,
}

/// To rank 0.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Report {
    pub output: Output,
    pub request: Option<Request>,
}

/// A rank's request for a batch.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Request {
    pub threads: u32,
    pub idle_threads: u32,
}

/// What some threads have to save.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Output {
    pub solved: Vec<Solved>,
    pub unfinished: UnfinishedSolves,
}

impl Output {
    pub fn is_empty(&self) -> bool {
        self.solved.is_empty() && self.unfinished.is_empty()
    }
}

/// The measures of the first samples of a span.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Solved {
    pub cell: Cell,
    pub samples: Vec<Sample>,
    pub effective: Vec<Effective>,
    /// The samples that now have all their measures.
    pub count: u32,
    /// The time that those took, and the solver's guess at it.
    pub seconds: f64,
    pub guessed_seconds: f64,
}
