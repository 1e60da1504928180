//! How large a sampled network may be, and the memory it takes.

use super::MAX_BOUNDED_N;
use crate::fault::{Fault, Faulty};

/// The largest N.
pub const MAX_N: usize = 1_000_000;

/// The largest N·P.
pub const MAX_TASKS: usize = 100_000_000;

/// A cell that cannot be sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// N is zero.
    #[error("N must be at least 1")]
    NoComponents,
    /// P is zero or above N.
    #[error("P must be between 1 and N, but P = {p} and N = {n}")]
    Overlap {
        /// The number of inputs.
        n: usize,
        /// The overlap.
        p: usize,
    },
    /// The network is past the limit.
    #[error("N = {n}, P = {p} is too large: N may be at most {MAX_N}, and N·P at most {MAX_TASKS}")]
    TooLarge {
        /// The number of inputs.
        n: usize,
        /// The overlap.
        p: usize,
    },
    /// The layers together are past the limit.
    #[error(
        "N = {n}, P = {p} is too large for {layers} layers: N·P·layers may be at most {MAX_TASKS}"
    )]
    TooDeep {
        /// The number of inputs.
        n: usize,
        /// The overlap.
        p: usize,
        /// The number of layers.
        layers: usize,
    },
    /// N is past the limit for a bound on the mean.
    #[error("N = {0} is too large: a mean is bounded for N up to {MAX_BOUNDED_N}")]
    Unbounded(usize),
}

impl Faulty for SizeError {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

/// Checks that 1 ≤ P ≤ N ≤ [`MAX_N`] and N·P ≤ [`MAX_TASKS`].
pub fn check_size(n: usize, p: usize) -> Result<(), SizeError> {
    if n == 0 {
        Err(SizeError::NoComponents)
    } else if p == 0 || p > n {
        Err(SizeError::Overlap { n, p })
    } else if n > MAX_N || n.saturating_mul(p) > MAX_TASKS {
        Err(SizeError::TooLarge { n, p })
    } else {
        Ok(())
    }
}

/// A generous estimate of the peak memory to sample and solve one network, in bytes.
pub fn memory_bytes(n: usize, p: usize) -> u64 {
    const SEARCH_WORKSPACE: u64 = 4 << 20;
    const PER_TASK: u64 = 24;
    const PER_INPUT: u64 = 160;
    SEARCH_WORKSPACE + n as u64 * (PER_INPUT + PER_TASK * p as u64)
}
