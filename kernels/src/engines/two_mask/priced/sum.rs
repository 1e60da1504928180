//! The sum of all prices, which does not fit in a byte.

use super::tuning::UNIT;
use crate::simd::ByteLanes;

#[derive(Clone, Copy)]
pub(super) struct Sum<B> {
    low: B,
    high: B,
    /// The largest term. If that is 255 it may have saturated, and the sum is not known.
    largest: B,
}

impl<B: ByteLanes> Sum<B> {
    #[inline(always)]
    pub fn new() -> Self {
        let (low, high, largest) = (B::splat(0), B::splat(0), B::splat(0));
        Sum { low, high, largest }
    }

    #[inline(always)]
    fn add_term(&mut self, term: B) {
        let low = self.low.wrapping_plus(term);
        let carry = B::splat(1).except(low.equal(self.low.plus(term)));
        (self.low, self.high) = (low, self.high.wrapping_plus(carry));
        self.largest = self.largest.max(term);
    }

    /// Adds the `total` of an input's prices. Returns it, but as 255 if the input is closed.
    #[inline(always)]
    pub fn add(&mut self, total: B, degree: B) -> B {
        self.add_term(total);
        total | degree.is_zero()
    }

    /// The whole units in the sum with these `terms`, or 255 if it is not known.
    #[inline(always)]
    pub fn units_with(mut self, terms: [B; 2]) -> B {
        self.add_term(terms[0]);
        self.add_term(terms[1]);
        let half = self.low.minus(B::splat(UNIT - 1)).min(B::splat(1));
        self.high.plus(self.high).plus(half) | self.largest.equal(B::splat(255))
    }
}
