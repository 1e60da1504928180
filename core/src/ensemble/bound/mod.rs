//! Proved bounds on an ensemble's mean capacity, which draw no network.
//! docs/algorithms/ensemble-bound.md has the proofs.
//!
//! The mean capacity is the sum over k ≥ 1 of Pr[capacity ≥ k]. The first moment of the number of
//! independent sets of k tasks bounds that chance from above, and the second moment from below.

mod logarithm;
mod lower;
#[cfg(test)]
mod lower_tests;
mod second_moment;
mod sets;
#[cfg(test)]
mod tests;
mod upper;

pub use lower::{ensemble_lower, ensemble_lower_above};
pub use upper::ensemble_upper;

use super::SizeError;

/// The largest N at which a mean is bounded.
pub const MAX_BOUNDED_N: usize = 1_000_000_000_000;

/// A bound is rounded outwards to a whole number of these parts of a task.
const PARTS: f64 = 1000.0;

/// Checks that 1 ≤ P ≤ N ≤ [`MAX_BOUNDED_N`].
pub fn check_bounded_size(n: usize, p: usize) -> Result<(), SizeError> {
    match super::check_size(n, p) {
        Err(SizeError::TooLarge { .. }) if n > MAX_BOUNDED_N => Err(SizeError::Unbounded(n)),
        Err(SizeError::TooLarge { .. }) => Ok(()),
        outcome => outcome,
    }
}
