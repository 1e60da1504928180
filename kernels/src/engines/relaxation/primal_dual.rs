//! The two steps of Chambolle and Pock's method for packing cliques, in any kind of number.
//!
//! A task's share (its primal value) rises while its cliques cost less than 1. A clique's price (its
//! dual value) rises while its tasks hold more than 1. Callers supply those sums, since each has a
//! fast way of its own to add up its cliques.

use std::ops::{Add, Mul, Sub};

pub(crate) trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    const ZERO: Self;
    /// A share of 1, and a price of 1.
    const SHARE: Self;
    const PRICE: Self;

    fn at_least(self, other: Self) -> Self;

    fn at_most(self, other: Self) -> Self;

    /// The change that is made for a step, which may go further to converge sooner.
    fn stretched(self) -> Self;
}

impl Number for f32 {
    const ZERO: f32 = 0.0;
    const SHARE: f32 = 1.0;
    const PRICE: f32 = 1.0;

    fn at_least(self, other: f32) -> f32 {
        self.max(other)
    }

    fn at_most(self, other: f32) -> f32 {
        self.min(other)
    }

    fn stretched(self) -> f32 {
        self
    }
}

/// The change in a `share` whose cliques `cost` so much, and the lead that the prices then follow.
/// Where some task is in no clique, shares must be `CAPPED` at 1.
#[inline(always)]
pub(crate) fn move_share<const CAPPED: bool, N: Number>(share: N, cost: N, size: N) -> [N; 2] {
    let mut step = ((N::PRICE - cost) * size).at_least(N::ZERO - share);
    if CAPPED {
        step = step.at_most(N::SHARE - share);
    }
    [step.stretched(), share + step + step]
}

/// The change in the `price` of a clique whose tasks' leads add up to `load`.
#[inline(always)]
pub(crate) fn move_price<N: Number>(price: N, load: N, size: N) -> N {
    let step = (load - N::SHARE) * size;
    step.at_least(N::ZERO - price).stretched()
}
